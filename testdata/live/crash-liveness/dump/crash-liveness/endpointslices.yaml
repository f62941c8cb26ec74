apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.7
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-84b7b4bcd7-rgvbl
      namespace: crash-liveness
      uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:31:39Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-sg2jp
    namespace: crash-liveness
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 86ead133-c841-446f-aea6-f5bdc9bbe285
    resourceVersion: "489"
    uid: e729a428-ab1f-45e8-a290-43df384f5210
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
