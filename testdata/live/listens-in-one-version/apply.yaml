apiVersion: apps/v1
kind: Deployment
metadata: {name: web-old}
spec:
  selector: {matchLabels: {app: web, version: old}}
  template:
    metadata: {labels: {app: web, version: old}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: example.test/toolbox:1
          command: [sh, -c, 'exec httpd -f -p 8080 -h /www']
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-new}
spec:
  selector: {matchLabels: {app: web, version: new}}
  template:
    metadata: {labels: {app: web, version: new}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: example.test/toolbox:1
          command: [sh, -c, 'exec httpd -f -p 3000 -h /www']
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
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
