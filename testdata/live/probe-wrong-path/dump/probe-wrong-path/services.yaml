---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"probe-wrong-path"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web
    namespace: probe-wrong-path
    resourceVersion: "1525"
    uid: 957d788e-dd55-41f1-a4aa-8cab034e544f
  spec:
    clusterIP: 10.96.100.105
    clusterIPs:
    - 10.96.100.105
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
  resourceVersion: "2654"
