---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:31:42Z"
    generateName: web-789c6d4b85-
    generation: 1
    labels:
      app: web
      pod-template-hash: 789c6d4b85
    name: web-789c6d4b85-xbs2k
    namespace: crash-max-map-count
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-789c6d4b85
      uid: 8ec83621-d88f-4c2a-8278-2877475ef0f8
    resourceVersion: "2319"
    uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  spec:
    containers:
    - command:
      - sh
      - -c
      - 'printf ''%s\n'' ''{"log.level":"INFO","message":"bound or publishing to a
        non-loopback address, enforcing bootstrap checks"}''; printf ''%s\n'' ''{"log.level":"ERROR","message":"bootstrap
        check failure [1] of [1]: max virtual memory areas vm.max_map_count [65530]
        is too low, increase to at least [262144]"}''; printf ''%s\n'' ''{"log.level":"INFO","message":"stopping
        ..."}''; printf ''%s\n'' ''{"log.level":"INFO","message":"closed"}''; exit
        78'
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
        name: kube-api-access-n5tl9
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
    - name: kube-api-access-n5tl9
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
      lastTransitionTime: "2026-12-25T19:31:46Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:43Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:06Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:06Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:42Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://3c558ac7ab14fb35f604b13ecb033933fd2194b2fdde567dc411ffbaca795e34
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://3c558ac7ab14fb35f604b13ecb033933fd2194b2fdde567dc411ffbaca795e34
          exitCode: 78
          finishedAt: "2026-12-25T19:33:22Z"
          reason: Error
          startedAt: "2026-12-25T19:33:22Z"
      name: app
      ready: false
      resources: {}
      restartCount: 4
      started: false
      state:
        waiting:
          message: back-off 1m20s restarting failed container=app pod=web-789c6d4b85-xbs2k_crash-max-map-count(ef2ed955-2e4e-4d2f-8ced-5866487b869e)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-n5tl9
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.8
    podIPs:
    - ip: 10.244.0.8
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:43Z"
kind: PodList
metadata:
  resourceVersion: "2411"
