---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"volume-secret-missing"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","exec httpd -f -p 8080 -h /www"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}],"volumeMounts":[{"mountPath":"/tls","name":"tls"}]}],"terminationGracePeriodSeconds":1,"volumes":[{"name":"tls","secret":{"secretName":"web-tls"}}]}}}}
    creationTimestamp: "2026-12-25T19:32:50Z"
    generation: 1
    name: web
    namespace: volume-secret-missing
    resourceVersion: "1962"
    uid: c1eaf448-f099-4b6b-aedd-0318d7b5c9b7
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
          volumeMounts:
          - mountPath: /tls
            name: tls
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 1
        volumes:
        - name: tls
          secret:
            defaultMode: 420
            secretName: web-tls
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T19:32:50Z"
      lastUpdateTime: "2026-12-25T19:32:50Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-25T19:32:50Z"
      lastUpdateTime: "2026-12-25T19:32:51Z"
      message: ReplicaSet "web-767bdcc4f" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: DeploymentList
metadata:
  resourceVersion: "2476"
