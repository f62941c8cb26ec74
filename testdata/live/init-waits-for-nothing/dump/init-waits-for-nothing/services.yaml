---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"postgresql","namespace":"init-waits-for-nothing"},"spec":{"ports":[{"port":5432,"targetPort":5432}],"selector":{"app":"postgresql"}}}
    creationTimestamp: "2026-12-25T19:32:03Z"
    name: postgresql
    namespace: init-waits-for-nothing
    resourceVersion: "759"
    uid: 9018f86c-4113-431c-bc96-322dd0e54b14
  spec:
    clusterIP: 10.96.203.126
    clusterIPs:
    - 10.96.203.126
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 5432
      protocol: TCP
      targetPort: 5432
    selector:
      app: postgresql
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"init-waits-for-nothing"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:32:02Z"
    name: web
    namespace: init-waits-for-nothing
    resourceVersion: "731"
    uid: 28b1633d-3e94-4eb0-9fe0-05613a194c8e
  spec:
    clusterIP: 10.96.4.181
    clusterIPs:
    - 10.96.4.181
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
  resourceVersion: "2233"
