apiVersion: apps/v1
kind: Deployment
metadata: {name: loopback}
spec:
  selector: {matchLabels: {app: loopback}}
  template:
    metadata: {labels: {app: loopback}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: example.test/toolbox:1
          command: [sh, -c, 'rm /bin/cat; exec httpd -f -p 127.0.0.1:8080 -h /www']
---
apiVersion: v1
kind: Service
metadata: {name: loopback}
spec:
  selector: {app: loopback}
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: nothing}
spec:
  selector: {app: loopback}
  ports: [{name: http, port: 80, targetPort: 8081}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: own-address}
spec:
  selector: {matchLabels: {app: own-address}}
  template:
    metadata: {labels: {app: own-address}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: example.test/toolbox:1
          command: [sh, -c, 'rm /bin/cat; exec httpd -f -p $IP:8080 -h /www']
          env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
---
apiVersion: v1
kind: Service
metadata: {name: own-address}
spec:
  selector: {app: own-address}
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: not-known-as-http}
spec:
  selector: {app: own-address}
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
