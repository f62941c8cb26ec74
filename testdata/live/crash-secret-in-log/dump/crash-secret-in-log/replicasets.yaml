---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:55Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 68c599d85c
    name: web-68c599d85c
    namespace: crash-secret-in-log
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: d1633465-6964-4694-9ee3-697bec4515c3
    resourceVersion: "783"
    uid: a147784c-00d0-4c6e-a256-c0fede8a9433
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 68c599d85c
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 68c599d85c
      spec:
        containers:
        - command:
          - sh
          - -c
          - printf '%s\n' 'ERROR authentication failed for postgres://shop:hunter2@db.example.com:5432/shop';
            exit 1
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
  resourceVersion: "2319"
