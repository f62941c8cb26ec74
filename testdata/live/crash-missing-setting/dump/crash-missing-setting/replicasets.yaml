---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:44Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 7874d57b7f
    name: web-7874d57b7f
    namespace: crash-missing-setting
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 56fe67d5-dbea-4c42-8caa-09e1b3e2d252
    resourceVersion: "559"
    uid: 9b065c07-e3c5-41e6-a590-c5b560ba65ac
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 7874d57b7f
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 7874d57b7f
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
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
kind: ReplicaSetList
metadata:
  resourceVersion: "2397"
