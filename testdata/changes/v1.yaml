apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web, chart: v1}
  ports:
  - {port: 80, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, chart: v1}
    spec:
      containers:
      - name: web
        image: registry.example/web:1
        ports:
        - {name: http, containerPort: 8080}
        readinessProbe:
          httpGet: {port: 8080}
