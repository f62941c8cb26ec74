apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      hostNetwork: true
      containers:
        - name: app
          image: example.test/toolbox:1
          command: [sh, -c, 'exec httpd -f -p 18080 -h /www']
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 18080}]
---
apiVersion: v1
kind: Service
metadata: {name: wrong}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 18081}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: client}
spec:
  selector: {matchLabels: {app: client}}
  template:
    metadata: {labels: {app: client}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: example.test/toolbox:1
          command: [sh, -c, 'exec sleep infinity']
