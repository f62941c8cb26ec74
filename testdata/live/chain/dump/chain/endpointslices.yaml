apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.4
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: api-7676bc97f6-jbnv5
      namespace: chain
      uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:34Z"
    creationTimestamp: "2026-12-25T19:31:32Z"
    generateName: api-
    generation: 9
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: api
    name: api-qfs6c
    namespace: chain
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: api
      uid: b40cc8bf-ce73-4109-a35f-b1a2295c928e
    resourceVersion: "1364"
    uid: 3ac3f599-ac0a-4173-ba1a-8c3115a85292
  ports:
  - name: ""
    port: 8080
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:31:31Z"
    creationTimestamp: "2026-12-25T19:31:31Z"
    generateName: db-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: db
    name: db-pbftp
    namespace: chain
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: db
      uid: 3e7021f6-744f-49b0-b25c-0d05c136b715
    resourceVersion: "285"
    uid: f7a2a8a5-f86a-441d-853b-6c87a2faec9b
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.5
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-d87dd4d8c-2nrmp
      namespace: chain
      uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:36Z"
    creationTimestamp: "2026-12-25T19:31:33Z"
    generateName: web-
    generation: 7
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-9jbbq
    namespace: chain
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: b4cc9732-1390-454d-b9ad-9afba63481c7
    resourceVersion: "1383"
    uid: 7cd24057-936b-4130-b388-a091b9e50d4e
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
