---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"crash-post-start"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:31:52Z"
    name: web
    namespace: crash-post-start
    resourceVersion: "577"
    uid: 5019df55-765a-4b70-a3ce-61deeb9874f7
  spec:
    clusterIP: 10.96.35.7
    clusterIPs:
    - 10.96.35.7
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
  resourceVersion: "2365"
