---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:35Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 66d58f64c4
    name: web-66d58f64c4
    namespace: crash-exits-zero
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 1d139136-b9fa-46ee-ae6a-3532fb235158
    resourceVersion: "455"
    uid: 1d0ffcc8-0b10-4d1b-b691-f8f43fd64cc7
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 66d58f64c4
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 66d58f64c4
      spec:
        containers:
        - command:
          - sh
          - -c
          - echo done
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
  resourceVersion: "2441"
