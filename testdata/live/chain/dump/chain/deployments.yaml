---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"api","namespace":"chain"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"api"}},"template":{"metadata":{"labels":{"app":"api"}},"spec":{"containers":[{"command":["sh","-c","timeout 5 wget -qO- \"$DB\" || exit 1; exec httpd -f -p 8080 -h /www"],"env":[{"name":"DB","value":"http://db:5432"}],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:31Z"
    generation: 1
    name: api
    namespace: chain
    resourceVersion: "1367"
    uid: e8c463c8-3c05-47d6-b61c-ae8ecdce8b80
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: api
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: api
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
    conditions:
    - lastTransitionTime: "2026-12-25T19:31:32Z"
      lastUpdateTime: "2026-12-25T19:31:36Z"
      message: ReplicaSet "api-7676bc97f6" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-25T19:32:35Z"
      lastUpdateTime: "2026-12-25T19:32:35Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"db","namespace":"chain"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"db"}},"template":{"metadata":{"labels":{"app":"db"}},"spec":{"containers":[{"command":["sh","-c","exec httpd -f -p 5432 -h /www"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":5432}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:31Z"
    generation: 1
    name: db
    namespace: chain
    resourceVersion: "351"
    uid: f6aff996-4281-4b8e-aafb-3c494221516c
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: db
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: db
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
    - lastTransitionTime: "2026-12-25T19:31:35Z"
      lastUpdateTime: "2026-12-25T19:31:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T19:31:31Z"
      lastUpdateTime: "2026-12-25T19:31:35Z"
      message: ReplicaSet "db-86b9d6bb6c" has successfully progressed.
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
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"chain"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","timeout 5 wget -qO- \"$API_URL\" || exit 1; exec httpd -f -p 8080 -h /www"],"envFrom":[{"configMapRef":{"name":"web"}}],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:32Z"
    generation: 1
    name: web
    namespace: chain
    resourceVersion: "1387"
    uid: 812bcff3-a235-47d4-928c-6b1d27503e63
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
    conditions:
    - lastTransitionTime: "2026-12-25T19:31:32Z"
      lastUpdateTime: "2026-12-25T19:31:37Z"
      message: ReplicaSet "web-d87dd4d8c" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-25T19:32:36Z"
      lastUpdateTime: "2026-12-25T19:32:36Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: DeploymentList
metadata:
  resourceVersion: "1991"
