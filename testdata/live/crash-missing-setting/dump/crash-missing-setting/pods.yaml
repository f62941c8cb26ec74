---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:31:44Z"
    generateName: web-7874d57b7f-
    generation: 1
    labels:
      app: web
      pod-template-hash: 7874d57b7f
    name: web-7874d57b7f-gbdkv
    namespace: crash-missing-setting
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-7874d57b7f
      uid: 9b065c07-e3c5-41e6-a590-c5b560ba65ac
    resourceVersion: "2348"
    uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  spec:
    containers:
    - command:
      - sh
      - -c
      - 'printf ''%s\n'' ''starting 1.4.2''; printf ''%s\n'' ''FATAL: DATABASE_URL
        is not set''; printf ''%s\n'' ''closing the metrics exporter''; printf ''%s\n''
        ''bye''; exit 1'
      image: example.test/toolbox:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8080
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-wtxgl
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 1
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-wtxgl
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:49Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:45Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:50Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:50Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:45Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://1a053cc9e627ae6c51bd32f84c0779137691af15ead7e696294077ff7865703c
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://1a053cc9e627ae6c51bd32f84c0779137691af15ead7e696294077ff7865703c
          exitCode: 1
          finishedAt: "2026-12-25T19:33:27Z"
          reason: Error
          startedAt: "2026-12-25T19:33:27Z"
      name: app
      ready: false
      resources: {}
      restartCount: 4
      started: false
      state:
        waiting:
          message: back-off 1m20s restarting failed container=app pod=web-7874d57b7f-gbdkv_crash-missing-setting(07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-wtxgl
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.9
    podIPs:
    - ip: 10.244.0.9
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:45Z"
kind: PodList
metadata:
  resourceVersion: "2397"
