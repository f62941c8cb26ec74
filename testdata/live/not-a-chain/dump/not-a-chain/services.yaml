---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"cache","namespace":"not-a-chain"},"spec":{"ports":[{"port":6379,"targetPort":6379}],"selector":{"app":"cache"}}}
    creationTimestamp: "2026-12-25T19:32:39Z"
    name: cache
    namespace: not-a-chain
    resourceVersion: "1474"
    uid: 7b1a1aa1-0b05-4b54-875d-8e8442724275
  spec:
    clusterIP: 10.96.202.233
    clusterIPs:
    - 10.96.202.233
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 6379
      protocol: TCP
      targetPort: 6379
    selector:
      app: cache
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"not-a-chain"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:32:39Z"
    name: web
    namespace: not-a-chain
    resourceVersion: "1484"
    uid: 2daecc2c-9af0-4ebf-b5db-9c234bad98a3
  spec:
    clusterIP: 10.96.131.58
    clusterIPs:
    - 10.96.131.58
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
kind: ServiceList
metadata:
  resourceVersion: "2616"
