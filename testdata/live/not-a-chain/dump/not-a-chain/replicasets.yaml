---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:32:39Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 64885cbd59
    name: web-64885cbd59
    namespace: not-a-chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 8de73253-ebd5-46a4-9f08-acc5c21de578
    resourceVersion: "2073"
    uid: d0f2a33a-c579-4736-b01d-5c963b1b393e
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 64885cbd59
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 64885cbd59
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
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
kind: ReplicaSetList
metadata:
  resourceVersion: "2616"
