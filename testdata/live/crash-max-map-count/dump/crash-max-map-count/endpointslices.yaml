apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.8
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-789c6d4b85-xbs2k
      namespace: crash-max-map-count
      uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:06Z"
    creationTimestamp: "2026-12-25T19:31:43Z"
    generateName: web-
    generation: 7
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-qgzkm
    namespace: crash-max-map-count
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: ac7cd1ff-221b-43db-948f-cf42a8c42244
    resourceVersion: "824"
    uid: 00e80512-7d03-4f1a-abf2-563cbc4c2428
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
