---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:47Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 666788445d
    name: web-666788445d
    namespace: crash-no-command
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 51ff3450-114b-437a-b84a-a21135874f08
    resourceVersion: "521"
    uid: 90a20d0b-711f-4262-ac97-c8a75711fb16
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 666788445d
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 666788445d
      spec:
        containers:
        - command:
          - /app/server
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
  resourceVersion: "2379"
