---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:52Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 5876b8c87c
    name: web-5876b8c87c
    namespace: crash-post-start
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: b8895cb0-8d63-4653-8a15-b211c10594b8
    resourceVersion: "578"
    uid: 5b783e2d-f8d4-411e-9e72-6db9d2ff03ac
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 5876b8c87c
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 5876b8c87c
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
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
kind: ReplicaSetList
metadata:
  resourceVersion: "2368"
