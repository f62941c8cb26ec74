---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"postgresql","namespace":"init-waits-for-nothing"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"postgresql"}},"template":{"metadata":{"labels":{"app":"postgresql"}},"spec":{"containers":[{"command":["sh","-c","exec httpd -f -p 5432 -h /www"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":5432}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:32:03Z"
    generation: 1
    name: postgresql
    namespace: init-waits-for-nothing
    resourceVersion: "868"
    uid: 2e15b53b-043a-48df-8327-62e3728e06b8
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: postgresql
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: postgresql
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
    conditions:
    - lastTransitionTime: "2026-12-25T19:32:11Z"
      lastUpdateTime: "2026-12-25T19:32:11Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T19:32:03Z"
      lastUpdateTime: "2026-12-25T19:32:11Z"
      message: ReplicaSet "postgresql-5d8d9dcc99" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"init-waits-for-nothing"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","exec httpd -f -p 8080 -h /www"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}]}],"initContainers":[{"command":["sh","-c","until nslookup postgres.init-waits-for-nothing.svc.cluster.local; do sleep 15; done"],"image":"example.test/toolbox:1","name":"wait"}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:32:02Z"
    generation: 1
    name: web
    namespace: init-waits-for-nothing
    resourceVersion: "753"
    uid: 571505ad-3ad3-4719-9ae3-42102f1a5117
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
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
    conditions:
    - lastTransitionTime: "2026-12-25T19:32:02Z"
      lastUpdateTime: "2026-12-25T19:32:02Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-25T19:32:02Z"
      lastUpdateTime: "2026-12-25T19:32:03Z"
      message: ReplicaSet "web-786c49d96" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: DeploymentList
metadata:
  resourceVersion: "2236"
