apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.12
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-68c599d85c-8cww4
      namespace: crash-secret-in-log
      uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:03Z"
    creationTimestamp: "2026-12-25T19:31:55Z"
    generateName: web-
    generation: 5
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-csndl
    namespace: crash-secret-in-log
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 1247c4b9-0bba-40ed-b5f3-0552d636f316
    resourceVersion: "784"
    uid: e3b73b93-b38b-4bd1-9f67-e98417a0e4e9
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
