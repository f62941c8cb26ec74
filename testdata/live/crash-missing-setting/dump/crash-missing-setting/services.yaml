---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"crash-missing-setting"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:31:44Z"
    name: web
    namespace: crash-missing-setting
    resourceVersion: "471"
    uid: 67595f31-793e-4746-aade-0d9115dcd4e3
  spec:
    clusterIP: 10.96.189.157
    clusterIPs:
    - 10.96.189.157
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
  resourceVersion: "2397"
