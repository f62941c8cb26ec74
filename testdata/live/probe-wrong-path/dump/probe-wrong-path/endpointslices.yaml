apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.39
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-5ccd85674c-cjqdn
      namespace: probe-wrong-path
      uid: 8c89c435-d125-4b2e-9763-b6cd6dd4b4db
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-5sdqz
    namespace: probe-wrong-path
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 957d788e-dd55-41f1-a4aa-8cab034e544f
    resourceVersion: "1598"
    uid: c2958552-7cc6-40a7-850a-2aa77f8107d8
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
