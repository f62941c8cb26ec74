# The shop of the drill, as a Go template. node_shop_test.go lists its apps.
#
#   Traefik ─ frontend ─ catalog ─ pricing ─ redis
#           ├ cart, on the second Node
#           └ admin, which listens on loopback alone and so never works
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: pricing}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, namespace: shop}
spec:
  ingressClassName: traefik
  tls: [{hosts: [shop.example.test], secretName: shop-tls}]
  rules:
    - host: shop.example.test
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: frontend, port: {number: 80}}}}
          - {path: /admin, pathType: Prefix, backend: {service: {name: admin, port: {number: 80}}}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: strip-version, namespace: shop}
spec: {stripPrefix: {prefixes: [/v1]}}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: api, namespace: shop}
spec:
  entryPoints: [web]
  routes:
    - kind: Rule
      match: Host(`api.example.test`) && PathPrefix(`/v1`)
      middlewares: [{name: strip-version}]
      services: [{name: catalog, port: 80}]
    # It has a host of its own, because Traefik gives the requests for an empty Service to a shorter path.
    - kind: Rule
      match: Host(`cart.example.test`)
      services: [{name: cart, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: pricing-in, namespace: pricing}
spec:
  podSelector: {matchLabels: {app: pricing}}
  ingress:
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}, podSelector: {matchLabels: {app: catalog}}}]
{{- range .Apps }}
{{- $port := 8080 }}{{ $name := "http" }}{{ if .Database }}{{ $port = 6379 }}{{ $name = "redis" }}{{ end }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ .Name }}, namespace: {{ .Namespace }} }
spec:
  selector: {app: {{ .Name }} }
  ports: [{name: {{ $name }}, port: {{ if .Database }}6379{{ else }}80{{ end }}, targetPort: {{ $name }} }]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Name }}, namespace: {{ .Namespace }} }
spec:
  replicas: {{ .Replicas }}
  selector: {matchLabels: {app: {{ .Name }} }}
  template:
    metadata: {labels: {app: {{ .Name }} }}
    spec:
      nodeSelector: {kubernetes.io/hostname: {{ .Node }} }
      tolerations: [{key: {{ $.Taint }}, operator: Exists}]
      terminationGracePeriodSeconds: 1
      volumes: [{name: app, hostPath: {path: "{{ $.Folder }}"}}]
      containers:
        - name: {{ .Name }}
          command: [/app/shopapp{{ if .Database }}, tcp{{ end }}]
          ports: [{name: {{ $name }}, containerPort: {{ $port }} }]
          env:
            - {name: ADDRESS, value: "{{ if .Loopback }}127.0.0.1{{ end }}:{{ $port }}"}
            - {name: UPSTREAM_URL, value: "{{ .Upstream }}"}
          {{- if .Static }}
          image: {{ $.StaticImage }}
          {{- else }}
          image: {{ $.Toolbox }}
          volumeMounts: [{name: app, mountPath: /app}]
          {{- end }}
          {{- if not .Loopback }}
          # A busy machine must not make a Pod unready in the middle of a test.
          readinessProbe: {tcpSocket: {port: {{ $port }} }, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 30}
          {{- end }}
{{- end }}
