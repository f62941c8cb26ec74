apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.10
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-666788445d-t5x2h
      namespace: crash-no-command
      uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:31:48Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-k5k8q
    namespace: crash-no-command
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: a2e090f0-6aa9-49e6-9026-daa71f3e79b0
    resourceVersion: "593"
    uid: c38fdf0c-3bae-4708-a4da-43a548959615
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
