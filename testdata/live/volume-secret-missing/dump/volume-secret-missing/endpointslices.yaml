apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:50Z"
    creationTimestamp: "2026-12-25T19:32:50Z"
    generateName: web-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-xfrd2
    namespace: volume-secret-missing
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 8d466228-3689-46ce-81fa-a91f1e2968ee
    resourceVersion: "1954"
    uid: 53105c74-bdf5-4c38-b9cc-43e902fdc097
  ports: null
kind: List
metadata:
  resourceVersion: ""
