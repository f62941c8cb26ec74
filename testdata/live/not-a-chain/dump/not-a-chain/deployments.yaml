---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"not-a-chain"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","printf '%s\\n' 'panic: template index.html: unexpected EOF'; exit 2"],"env":[{"name":"CACHE","value":"cache:6379"}],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:32:39Z"
    generation: 1
    name: web
    namespace: not-a-chain
    resourceVersion: "2074"
    uid: 8de73253-ebd5-46a4-9f08-acc5c21de578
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
          - 'printf ''%s\n'' ''panic: template index.html: unexpected EOF''; exit
            2'
          env:
          - name: CACHE
            value: cache:6379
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
    - lastTransitionTime: "2026-12-25T19:32:39Z"
      lastUpdateTime: "2026-12-25T19:32:58Z"
      message: ReplicaSet "web-64885cbd59" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-25T19:32:59Z"
      lastUpdateTime: "2026-12-25T19:32:59Z"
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
  resourceVersion: "2616"
