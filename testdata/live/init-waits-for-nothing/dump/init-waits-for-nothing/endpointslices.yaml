apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.16
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: postgresql-5d8d9dcc99-x8pkr
      namespace: init-waits-for-nothing
      uid: c4b3d194-fdea-43fc-ad12-a640cb462007
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:07Z"
    creationTimestamp: "2026-12-25T19:32:04Z"
    generateName: postgresql-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: postgresql
    name: postgresql-wfxqv
    namespace: init-waits-for-nothing
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: postgresql
      uid: 9018f86c-4113-431c-bc96-322dd0e54b14
    resourceVersion: "866"
    uid: feff8dbe-a126-4e20-844e-6f908dbd04c2
  ports:
  - name: ""
    port: 5432
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.15
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-786c49d96-wnhqh
      namespace: init-waits-for-nothing
      uid: 87ad91fc-04c5-4007-857e-61f52d7006a5
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:32:03Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-wgqqd
    namespace: init-waits-for-nothing
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 28b1633d-3e94-4eb0-9fe0-05613a194c8e
    resourceVersion: "840"
    uid: 92aef72b-d894-4344-b392-ebab96eb3411
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
