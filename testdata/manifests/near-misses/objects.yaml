# A prefixed key.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: ledger}}
  template:
    metadata: {labels: {app.kubernetes.io/name: ledger}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: ledger}
spec: {selector: {app: ledger}, ports: [{port: 80, targetPort: 8080}]}
---
# Letter case and separators.
apiVersion: apps/v1
kind: Deployment
metadata: {name: order-api}
spec:
  replicas: 3
  selector: {matchLabels: {app: order-api}}
  template:
    metadata: {labels: {app: order-api}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: orders}
spec: {selector: {app: Order_API}, ports: [{port: 80, targetPort: 8080}]}
---
# An outdated hash is dropped, not pinned.
apiVersion: apps/v1
kind: Deployment
metadata: {name: feed}
spec:
  replicas: 2
  selector: {matchLabels: {app: feed}}
  template:
    metadata: {labels: {app: feed}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: feed}
spec: {selector: {app: feed, pod-template-hash: "5d4f8c7b9a"}, ports: [{port: 80, targetPort: 8080}]}
---
# Two faults: the promise is 0, and the second fault is then mended too.
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  replicas: 2
  selector: {matchLabels: {app: wiki}}
  template:
    metadata: {labels: {app: wiki}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: wiki}
spec: {selector: {app: wikki}, ports: [{port: 80, targetPort: web}]}
---
# Dropping the extra key would select two workloads.
apiVersion: apps/v1
kind: Deployment
metadata: {name: mail-in}
spec:
  replicas: 1
  selector: {matchLabels: {app: mail, part: in}}
  template:
    metadata: {labels: {app: mail, part: in}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: mail-out}
spec:
  replicas: 1
  selector: {matchLabels: {app: mail, part: out}}
  template:
    metadata: {labels: {app: mail, part: out}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: mail}
spec: {selector: {app: mail, team: post}, ports: [{port: 80, targetPort: 8080}]}
---
# A look-alike that has a Service of its own is another application.
apiVersion: apps/v1
kind: Deployment
metadata: {name: card}
spec:
  replicas: 1
  selector: {matchLabels: {app: card}}
  template:
    metadata: {labels: {app: card}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: card}
spec: {selector: {app: card}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: cart}
spec: {selector: {app: cart}, ports: [{port: 80, targetPort: 8080}]}
---
# The other colour is no typo.
apiVersion: apps/v1
kind: Deployment
metadata: {name: site-blue}
spec:
  replicas: 1
  selector: {matchLabels: {app: site, color: blue}}
  template:
    metadata: {labels: {app: site, color: blue}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: site}
spec: {selector: {app: site, color: green}, ports: [{port: 80, targetPort: 8080}]}
---
# KEDA holds it at zero.
apiVersion: apps/v1
kind: Deployment
metadata: {name: sleeper}
spec:
  replicas: 0
  selector: {matchLabels: {app: sleeper}}
  template:
    metadata: {labels: {app: sleeper}}
    spec: {containers: [{name: app, image: app, ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sleeper}
spec: {scaleTargetRef: {name: sleeper}}
---
apiVersion: v1
kind: Service
metadata: {name: sleeper}
spec: {selector: {app: sleeper}, ports: [{port: 80, targetPort: 8080}]}
