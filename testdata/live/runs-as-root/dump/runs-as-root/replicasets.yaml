---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:32:42Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 78665d5c79
    name: web-78665d5c79
    namespace: runs-as-root
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 0f49819e-c92d-45c1-8a1f-d35a03df3a6a
    resourceVersion: "1587"
    uid: e1704db5-8349-4957-8211-8e151226c821
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 78665d5c79
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 78665d5c79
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
          securityContext:
            runAsNonRoot: true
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
  resourceVersion: "2624"
