---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"crash-missing-setting"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","printf '%s\\n' 'starting 1.4.2'; printf '%s\\n' 'FATAL: DATABASE_URL is not set'; printf '%s\\n' 'closing the metrics exporter'; printf '%s\\n' 'bye'; exit 1"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:44Z"
    generation: 1
    name: web
    namespace: crash-missing-setting
    resourceVersion: "561"
    uid: 56fe67d5-dbea-4c42-8caa-09e1b3e2d252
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
          - 'printf ''%s\n'' ''starting 1.4.2''; printf ''%s\n'' ''FATAL: DATABASE_URL
            is not set''; printf ''%s\n'' ''closing the metrics exporter''; printf
            ''%s\n'' ''bye''; exit 1'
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
    - lastTransitionTime: "2026-12-25T19:31:44Z"
      lastUpdateTime: "2026-12-25T19:31:51Z"
      message: ReplicaSet "web-7874d57b7f" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-25T19:31:52Z"
      lastUpdateTime: "2026-12-25T19:31:52Z"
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
  resourceVersion: "2397"
