# TCP and UDP share a number; the patch must keep the other.
apiVersion: apps/v1
kind: Deployment
metadata: {name: dns}
spec:
  replicas: 2
  selector: {matchLabels: {app: dns}}
  template:
    metadata: {labels: {app: dns}}
    spec: {containers: [{name: app, image: app, ports: [{name: udp, containerPort: 53, protocol: UDP}, {name: tcp, containerPort: 53}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: dns}
spec: {selector: {app: dns}, ports: [{name: a, port: 53, targetPort: tcp}, {name: b, port: 53, protocol: UDP, targetPort: dns}]}
---
# Two names are wrong, and one port has no name at all.
apiVersion: apps/v1
kind: Deployment
metadata: {name: both}
spec:
  replicas: 2
  selector: {matchLabels: {app: both}}
  template:
    metadata: {labels: {app: both}}
    spec: {containers: [{name: app, image: app, ports: [{containerPort: 80}, {name: prom, containerPort: 9090}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: both}
spec: {selector: {app: both}, ports: [{name: web, port: 80, targetPort: web}, {name: metrics, port: 9090, targetPort: metrics}]}
---
# Never from https to http.
apiVersion: apps/v1
kind: Deployment
metadata: {name: plain}
spec:
  replicas: 2
  selector: {matchLabels: {app: plain}}
  template:
    metadata: {labels: {app: plain}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: plain}
spec: {selector: {app: plain}, ports: [{port: 443, targetPort: https}]}
---
# The only port is taken, and is not the metrics port.
apiVersion: apps/v1
kind: Deployment
metadata: {name: single}
spec:
  replicas: 2
  selector: {matchLabels: {app: single}}
  template:
    metadata: {labels: {app: single}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: single}
spec: {selector: {app: single}, ports: [{name: web, port: 80, targetPort: http}, {name: stats, port: 9090, targetPort: stats}]}
---
# A default backend that names the Pods' port.
apiVersion: apps/v1
kind: Deployment
metadata: {name: front}
spec:
  replicas: 2
  selector: {matchLabels: {app: front}}
  template:
    metadata: {labels: {app: front}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: front}
spec: {selector: {app: front}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec: {defaultBackend: {service: {name: front, port: {number: 8080}}}}
---
# A Gateway API route.
apiVersion: apps/v1
kind: Deployment
metadata: {name: gate}
spec:
  replicas: 2
  selector: {matchLabels: {app: gate}}
  template:
    metadata: {labels: {app: gate}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: gate}
spec: {selector: {app: gate}, clusterIP: None}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: gate}
spec: {rules: [{backendRefs: [{name: gate, port: 8080}, {name: front, port: 80}, {name: single, kind: Bucket, port: 1}]}]}
