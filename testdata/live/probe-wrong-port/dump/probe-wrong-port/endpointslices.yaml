apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.40
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-59f7b47b6b-n9p6z
      namespace: probe-wrong-port
      uid: 71ce0be2-d126-4ea1-892e-6d7cbd9d5688
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:32:41Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-rxkw4
    namespace: probe-wrong-port
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: e899f39c-df9f-41fd-98cc-3da1653b3eec
    resourceVersion: "1602"
    uid: 99a80f4d-1eb5-4558-beb3-55ddb713f092
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
