---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"crash-liveness"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","sleep 600; exec httpd -f -p 8080 -h /www"],"image":"example.test/toolbox:1","livenessProbe":{"httpGet":{"path":"/","port":8080},"periodSeconds":5,"timeoutSeconds":5},"name":"app","ports":[{"containerPort":8080}],"readinessProbe":{"httpGet":{"path":"/","port":8080},"periodSeconds":5,"timeoutSeconds":5}}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:38Z"
    generation: 1
    name: web
    namespace: crash-liveness
    resourceVersion: "407"
    uid: 8a3c8bbe-a055-44f7-8ce6-142ba5a62e81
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
          - sleep 600; exec httpd -f -p 8080 -h /www
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 8080
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          name: app
          ports:
          - containerPort: 8080
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 8080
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
    - lastTransitionTime: "2026-12-25T19:31:39Z"
      lastUpdateTime: "2026-12-25T19:31:39Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-25T19:31:38Z"
      lastUpdateTime: "2026-12-25T19:31:40Z"
      message: ReplicaSet "web-84b7b4bcd7" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: DeploymentList
metadata:
  resourceVersion: "2432"
