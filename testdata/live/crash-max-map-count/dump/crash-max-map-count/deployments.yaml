---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"crash-max-map-count"},"spec":{"replicas":1,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"command":["sh","-c","printf '%s\\n' '{\"log.level\":\"INFO\",\"message\":\"bound or publishing to a non-loopback address, enforcing bootstrap checks\"}'; printf '%s\\n' '{\"log.level\":\"ERROR\",\"message\":\"bootstrap check failure [1] of [1]: max virtual memory areas vm.max_map_count [65530] is too low, increase to at least [262144]\"}'; printf '%s\\n' '{\"log.level\":\"INFO\",\"message\":\"stopping ...\"}'; printf '%s\\n' '{\"log.level\":\"INFO\",\"message\":\"closed\"}'; exit 78"],"image":"example.test/toolbox:1","name":"app","ports":[{"containerPort":8080}]}],"terminationGracePeriodSeconds":1}}}}
    creationTimestamp: "2026-12-25T19:31:42Z"
    generation: 1
    name: web
    namespace: crash-max-map-count
    resourceVersion: "830"
    uid: df41c974-1d77-487e-9ada-91f974a7d272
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
    conditions:
    - lastTransitionTime: "2026-12-25T19:31:42Z"
      lastUpdateTime: "2026-12-25T19:31:47Z"
      message: ReplicaSet "web-789c6d4b85" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-25T19:32:08Z"
      lastUpdateTime: "2026-12-25T19:32:08Z"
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
  resourceVersion: "2411"
