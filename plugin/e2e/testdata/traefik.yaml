# Traefik as a Pod: the busybox image, with the host's binary mounted. Labels are those of the Helm chart.
apiVersion: v1
kind: Namespace
metadata: {name: traefik}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: traefik, namespace: traefik}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: traefik}
rules:
- {apiGroups: [""], resources: [services, secrets, nodes, configmaps, namespaces, pods], verbs: [get, list, watch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
- {apiGroups: [networking.k8s.io], resources: [ingresses, ingressclasses], verbs: [get, list, watch]}
- {apiGroups: [networking.k8s.io], resources: [ingresses/status], verbs: [update]}
- {apiGroups: [traefik.io, gateway.networking.k8s.io], resources: ["*"], verbs: [get, list, watch]}
- {apiGroups: [gateway.networking.k8s.io], resources: [gatewayclasses/status, gateways/status, httproutes/status, grpcroutes/status, tlsroutes/status, backendtlspolicies/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: traefik}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: traefik}
subjects: [{kind: ServiceAccount, name: traefik, namespace: traefik}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: traefik}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: traefik, app.kubernetes.io/instance: traefik-traefik}}
  template:
    metadata: {labels: {app.kubernetes.io/name: traefik, app.kubernetes.io/instance: traefik-traefik}}
    spec:
      serviceAccountName: traefik
      nodeSelector: {kubernetes.io/hostname: node-1}
      terminationGracePeriodSeconds: 1
      containers:
      - name: traefik
        image: example.test/toolbox:1
        command: [/tools/bin/traefik]
        args:
        - --global.checknewversion=false
        - --global.sendanonymoususage=false
        - --entrypoints.web.address=:8000
        - --entrypoints.websecure.address=:8443
        - --entrypoints.websecure.http.tls=true
        - --entrypoints.traefik.address=:8080
        - --ping=true
        - --providers.providersthrottleduration=200ms
        - --providers.kubernetesingress=true
        - --providers.kubernetesingress.ingressendpoint.ip=192.0.2.10
        - --providers.kubernetescrd=true
        - --providers.kubernetesgateway=true
        - --providers.kubernetesgateway.statusaddress.ip=192.0.2.10
        - --log.level=INFO
        - --log.nocolor=true
        ports:
        - {name: web, containerPort: 8000}
        - {name: websecure, containerPort: 8443}
        - {name: traefik, containerPort: 8080}
        readinessProbe: {httpGet: {path: /ping, port: 8080}, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 60}
        volumeMounts:
        - {name: tools, mountPath: /tools, readOnly: true}
        - {name: lib, mountPath: /lib, readOnly: true}
        - {name: lib64, mountPath: /lib64, readOnly: true}
      volumes:
      - {name: tools, hostPath: {path: "${TRAEFIK}"}}
      - {name: lib, hostPath: {path: /lib}}
      - {name: lib64, hostPath: {path: /lib64}}
---
apiVersion: v1
kind: Service
metadata: {name: traefik, namespace: traefik, labels: {app.kubernetes.io/name: traefik}}
spec:
  type: NodePort
  clusterIP: 10.96.0.80
  selector: {app.kubernetes.io/name: traefik, app.kubernetes.io/instance: traefik-traefik}
  ports:
  - {name: web, port: 80, targetPort: web, nodePort: 30080}
  - {name: websecure, port: 443, targetPort: websecure, nodePort: 30443}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: traefik}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: main, namespace: traefik}
spec:
  gatewayClassName: traefik
  listeners:
  # Traefik wants the entry point's port here (8000), not the Service's (80), as its Helm chart has it.
  - {name: web, protocol: HTTP, port: 8000, allowedRoutes: {namespaces: {from: All}}}
