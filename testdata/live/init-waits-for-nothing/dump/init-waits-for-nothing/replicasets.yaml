---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:32:03Z"
    generation: 1
    labels:
      app: postgresql
      pod-template-hash: 5d8d9dcc99
    name: postgresql-5d8d9dcc99
    namespace: init-waits-for-nothing
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: postgresql
      uid: 2e15b53b-043a-48df-8327-62e3728e06b8
    resourceVersion: "864"
    uid: 20b9bfb3-c78b-44b1-a9d4-8176361822b9
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: postgresql
        pod-template-hash: 5d8d9dcc99
    template:
      metadata:
        labels:
          app: postgresql
          pod-template-hash: 5d8d9dcc99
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
    creationTimestamp: "2026-12-25T19:32:02Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 786c49d96
    name: web-786c49d96
    namespace: init-waits-for-nothing
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 571505ad-3ad3-4719-9ae3-42102f1a5117
    resourceVersion: "744"
    uid: 033981a4-b99d-431b-b43a-03257aba1150
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 786c49d96
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 786c49d96
      spec:
        containers:
        - command:
          - sh
          - -c
          - exec httpd -f -p 8080 -h /www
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
        initContainers:
        - command:
          - sh
          - -c
          - until nslookup postgres.init-waits-for-nothing.svc.cluster.local; do sleep
            15; done
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          name: wait
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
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
  resourceVersion: "2236"
