image: registry.example/web:1
replicas: 2
greeting: hello
strategy: RollingUpdate
portName: http
nodeSelector: {}
podLabels: {}
selectorLabels: {}
service: {name: web, port: 80, labels: {tier: front}, sessionAffinity: None}
ingress: {enabled: true, keep: false}
policy: {enabled: false, port: 8080}
quota: {storage: 1Gi, cpu: 100}
cpu: 0.1
oneOnEachNode: false
privileged: false
flags: false
secret: {enabled: true, key: password}
