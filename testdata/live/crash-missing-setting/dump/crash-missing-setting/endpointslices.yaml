apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.9
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-7874d57b7f-gbdkv
      namespace: crash-missing-setting
      uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:31:50Z"
    creationTimestamp: "2026-12-25T19:31:44Z"
    generateName: web-
    generation: 3
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-kswsv
    namespace: crash-missing-setting
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 67595f31-793e-4746-aade-0d9115dcd4e3
    resourceVersion: "558"
    uid: 282304c1-4c10-4792-87ce-43c6b5b902cf
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
