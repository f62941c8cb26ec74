apiVersion: v1
items:
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.41
    conditions:
      ready: false
      serving: false
      terminating: false
    nodeName: node-1
    targetRef:
      kind: Pod
      name: web-78665d5c79-zxq2f
      namespace: runs-as-root
      uid: a835f928-cabf-4060-a0f3-fe12342201d6
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    generateName: web-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-8fwqw
    namespace: runs-as-root
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: 339bed1d-0587-4078-89e4-a659ded9ef8e
    resourceVersion: "1645"
    uid: 08969646-530e-4662-92a0-649af7556a54
  ports:
  - name: ""
    port: 8080
    protocol: TCP
kind: List
metadata:
  resourceVersion: ""
