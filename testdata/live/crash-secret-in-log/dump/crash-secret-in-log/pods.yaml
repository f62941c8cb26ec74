---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    generateName: web-68c599d85c-
    generation: 1
    labels:
      app: web
      pod-template-hash: 68c599d85c
    name: web-68c599d85c-8cww4
    namespace: crash-secret-in-log
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-68c599d85c
      uid: a147784c-00d0-4c6e-a256-c0fede8a9433
    resourceVersion: "2291"
    uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  spec:
    containers:
    - command:
      - sh
      - -c
      - printf '%s\n' 'ERROR authentication failed for postgres://shop:hunter2@db.example.com:5432/shop';
        exit 1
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
        name: kube-api-access-xbhgh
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
    - name: kube-api-access-xbhgh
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
      lastTransitionTime: "2026-12-25T19:31:58Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:55Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:03Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:03Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:55Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://023fcea4e329b0f08a60c893d9ebaf57163efe351c1e53e1794db01c1ccca18d
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://023fcea4e329b0f08a60c893d9ebaf57163efe351c1e53e1794db01c1ccca18d
          exitCode: 1
          finishedAt: "2026-12-25T19:33:31Z"
          reason: Error
          startedAt: "2026-12-25T19:33:31Z"
      name: app
      ready: false
      resources: {}
      restartCount: 4
      started: false
      state:
        waiting:
          message: back-off 1m20s restarting failed container=app pod=web-68c599d85c-8cww4_crash-secret-in-log(c7fab37f-171b-41cb-ad86-80810b9c0fda)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-xbhgh
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.12
    podIPs:
    - ip: 10.244.0.12
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:55Z"
kind: PodList
metadata:
  resourceVersion: "2319"
