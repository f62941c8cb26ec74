---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"api","namespace":"chain"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"api"}}}
    creationTimestamp: "2026-12-25T19:31:32Z"
    name: api
    namespace: chain
    resourceVersion: "297"
    uid: b40cc8bf-ce73-4109-a35f-b1a2295c928e
  spec:
    clusterIP: 10.96.89.158
    clusterIPs:
    - 10.96.89.158
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: api
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"db","namespace":"chain"},"spec":{"ports":[{"port":5432,"targetPort":5432}],"selector":{"app":"dbb"}}}
    creationTimestamp: "2026-12-25T19:31:31Z"
    name: db
    namespace: chain
    resourceVersion: "278"
    uid: 3e7021f6-744f-49b0-b25c-0d05c136b715
  spec:
    clusterIP: 10.96.182.126
    clusterIPs:
    - 10.96.182.126
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 5432
      protocol: TCP
      targetPort: 5432
    selector:
      app: dbb
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"chain"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:31:33Z"
    name: web
    namespace: chain
    resourceVersion: "320"
    uid: b4cc9732-1390-454d-b9ad-9afba63481c7
  spec:
    clusterIP: 10.96.69.173
    clusterIPs:
    - 10.96.69.173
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
  resourceVersion: "1989"
