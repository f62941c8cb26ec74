apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.11
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-5876b8c87c-nq5kr
      namespace: crash-post-start
      uid: e46978cb-0562-485f-842f-30f710a38fa6
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:31:52Z"
    creationTimestamp: "2026-12-25T19:31:53Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-w7v9b
    namespace: crash-post-start
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 5019df55-765a-4b70-a3ce-61deeb9874f7
    resourceVersion: "709"
    uid: a0e23fb8-9cde-4737-8c72-593bb34003e7
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
