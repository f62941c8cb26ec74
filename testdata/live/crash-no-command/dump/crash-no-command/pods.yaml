---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:31:47Z"
    generateName: web-666788445d-
    generation: 1
    labels:
      app: web
      pod-template-hash: 666788445d
    name: web-666788445d-t5x2h
    namespace: crash-no-command
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-666788445d
      uid: 90a20d0b-711f-4262-ac97-c8a75711fb16
    resourceVersion: "2378"
    uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  spec:
    containers:
    - command:
      - /app/server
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
        name: kube-api-access-b2q96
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
    - name: kube-api-access-b2q96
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
      lastTransitionTime: "2026-12-25T19:31:53Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:48Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:48Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:48Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:48Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://fd9bf5d616e6c4479e884fdbe6b74b55bf851fccbe25ce82c1ff246ae219a933
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://fd9bf5d616e6c4479e884fdbe6b74b55bf851fccbe25ce82c1ff246ae219a933
          exitCode: 128
          finishedAt: "2026-12-25T19:33:30Z"
          message: 'failed to create containerd task: failed to create shim task:
            OCI runtime create failed: executable file `/app/server` not found in
            $PATH: No such file or directory: unknown'
          reason: StartError
          startedAt: "1970-01-01T00:00:00Z"
      name: app
      ready: false
      resources: {}
      restartCount: 4
      started: false
      state:
        waiting:
          message: back-off 1m20s restarting failed container=app pod=web-666788445d-t5x2h_crash-no-command(6a79ccd6-9aea-4f99-a826-c6b78b709457)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-b2q96
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.10
    podIPs:
    - ip: 10.244.0.10
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:48Z"
kind: PodList
metadata:
  resourceVersion: "2379"
