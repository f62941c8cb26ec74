---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"probe-wrong-port"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","exec httpd -f -p 8080 -h /www"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}],"readinessProbe":{"httpGet":{"path":"/","port":8081},"periodSeconds":5,"timeoutSeconds":5}}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:32:41Z"
    generation: 1
    name: web
    namespace: probe-wrong-port
    resourceVersion: "1557"
    uid: a6e52dfa-ee42-4fab-9ddd-410365395bb1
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
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 8081
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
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
    - lastTransitionTime: "2026-12-25T19:32:41Z"
      lastUpdateTime: "2026-12-25T19:32:41Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-25T19:32:41Z"
      lastUpdateTime: "2026-12-25T19:32:41Z"
      message: ReplicaSet "web-59f7b47b6b" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: DeploymentList
metadata:
  resourceVersion: "2649"
