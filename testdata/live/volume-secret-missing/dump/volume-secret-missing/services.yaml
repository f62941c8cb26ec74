---
apiVersion: v1
items:
- metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"web","namespace":"volume-secret-missing"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"}}}
    creationTimestamp: "2026-12-25T19:32:50Z"
    name: web
    namespace: volume-secret-missing
    resourceVersion: "1950"
    uid: 8d466228-3689-46ce-81fa-a91f1e2968ee
  spec:
    clusterIP: 10.96.138.63
    clusterIPs:
    - 10.96.138.63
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
  resourceVersion: "2476"
