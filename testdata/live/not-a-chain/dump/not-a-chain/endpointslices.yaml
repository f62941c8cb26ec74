apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:39Z"
    creationTimestamp: "2026-12-25T19:32:39Z"
    generateName: cache-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: cache
    name: cache-hktnt
    namespace: not-a-chain
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: cache
      uid: 7b1a1aa1-0b05-4b54-875d-8e8442724275
    resourceVersion: "1476"
    uid: 2c78d1eb-6e4e-45a9-96ce-54cb7c4f33fd
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.38
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-64885cbd59-2qt4g
      namespace: not-a-chain
      uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T19:32:59Z"
    creationTimestamp: "2026-12-25T19:32:39Z"
    generateName: web-
    generation: 4
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-d7rrq
    namespace: not-a-chain
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 2daecc2c-9af0-4ebf-b5db-9c234bad98a3
    resourceVersion: "2071"
    uid: 98b782ca-ca2c-4d5d-bf98-e645ccc18ab7
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
