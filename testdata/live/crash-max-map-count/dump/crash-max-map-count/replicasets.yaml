---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:42Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 789c6d4b85
    name: web-789c6d4b85
    namespace: crash-max-map-count
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: df41c974-1d77-487e-9ada-91f974a7d272
    resourceVersion: "828"
    uid: 8ec83621-d88f-4c2a-8278-2877475ef0f8
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 789c6d4b85
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 789c6d4b85
      spec:
        containers:
        - command:
          - sh
          - -c
          - 'printf ''%s\n'' ''{"log.level":"INFO","message":"bound or publishing
            to a non-loopback address, enforcing bootstrap checks"}''; printf ''%s\n''
            ''{"log.level":"ERROR","message":"bootstrap check failure [1] of [1]:
            max virtual memory areas vm.max_map_count [65530] is too low, increase
            to at least [262144]"}''; printf ''%s\n'' ''{"log.level":"INFO","message":"stopping
            ..."}''; printf ''%s\n'' ''{"log.level":"INFO","message":"closed"}'';
            exit 78'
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
  resourceVersion: "2411"
