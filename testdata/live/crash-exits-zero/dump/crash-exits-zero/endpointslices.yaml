apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.6
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-66d58f64c4-2m6ls
      namespace: crash-exits-zero
      uid: 07b009f5-b4da-4ced-a743-470e437fa2a1
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:31:42Z"
    creationTimestamp: "2026-12-25T19:31:36Z"
    generateName: web-
    generation: 4
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-6gq9v
    namespace: crash-exits-zero
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 96c5bf2f-7728-465d-b2a3-ea0bdc9e36b4
    resourceVersion: "456"
    uid: 6a93660f-ea7f-4a59-a3fc-4c1802183801
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
