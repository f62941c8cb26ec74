---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:32Z"
    generation: 1
    labels:
      app: api
      pod-template-hash: 7676bc97f6
    name: api-7676bc97f6
    namespace: chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: api
      uid: e8c463c8-3c05-47d6-b61c-ae8ecdce8b80
    resourceVersion: "1365"
    uid: eaec0ce5-a5cf-4f7a-9df6-b825e7e82591
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: api
        pod-template-hash: 7676bc97f6
    template:
      metadata:
        labels:
          app: api
          pod-template-hash: 7676bc97f6
      spec:
        containers:
        - command:
          - sh
          - -c
          - timeout 5 wget -qO- "$DB" || exit 1; exec httpd -f -p 8080 -h /www
          env:
          - name: DB
            value: http://db:5432
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 1
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:31Z"
    generation: 1
    labels:
      app: db
      pod-template-hash: 86b9d6bb6c
    name: db-86b9d6bb6c
    namespace: chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: db
      uid: f6aff996-4281-4b8e-aafb-3c494221516c
    resourceVersion: "349"
    uid: 35cd155a-738a-44b4-bb60-4294e0d28fc6
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: db
        pod-template-hash: 86b9d6bb6c
    template:
      metadata:
        labels:
          app: db
          pod-template-hash: 86b9d6bb6c
      spec:
        containers:
        - command:
          - sh
          - -c
          - exec httpd -f -p 5432 -h /www
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 5432
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 1
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:32Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: d87dd4d8c
    name: web-d87dd4d8c
    namespace: chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 812bcff3-a235-47d4-928c-6b1d27503e63
    resourceVersion: "1382"
    uid: 5101cc5a-4331-4b83-92c3-cca2c9735dbe
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: d87dd4d8c
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: d87dd4d8c
      spec:
        containers:
        - command:
          - sh
          - -c
          - timeout 5 wget -qO- "$API_URL" || exit 1; exec httpd -f -p 8080 -h /www
          envFrom:
          - configMapRef:
              name: web
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 1
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
kind: ReplicaSetList
metadata:
  resourceVersion: "1992"
