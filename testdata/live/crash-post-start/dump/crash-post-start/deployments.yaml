---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"crash-post-start"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","exec httpd -f -p 8080 -h /www"],"image":"example.test/toolbox:1","lifecycle":{"postStart":{"exec":{"command":["sh","-c","exit 3"]}}},"name":"app","ports":[{"containerPort":8080}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:52Z"
    generation: 1
    name: web
    namespace: crash-post-start
    resourceVersion: "585"
    uid: b8895cb0-8d63-4653-8a15-b211c10594b8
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
          lifecycle:
            postStart:
              exec:
                command:
                - sh
                - -c
                - exit 3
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
    - lastTransitionTime: "2026-12-25T19:31:52Z"
      lastUpdateTime: "2026-12-25T19:31:52Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-25T19:31:52Z"
      lastUpdateTime: "2026-12-25T19:31:53Z"
      message: ReplicaSet "web-5876b8c87c" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: DeploymentList
metadata:
  resourceVersion: "2367"
