---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:32:39Z"
    generateName: web-64885cbd59-
    generation: 1
    labels:
      app: web
      pod-template-hash: 64885cbd59
    name: web-64885cbd59-2qt4g
    namespace: not-a-chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-64885cbd59
      uid: d0f2a33a-c579-4736-b01d-5c963b1b393e
    resourceVersion: "2566"
    uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  spec:
    containers:
    - command:
      - sh
      - -c
      - 'printf ''%s\n'' ''panic: template index.html: unexpected EOF''; exit 2'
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
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-gtz8n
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
    - name: kube-api-access-gtz8n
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
      lastTransitionTime: "2026-12-25T19:32:41Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:39Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:59Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:59Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:39Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://601cc96d47990d2ca65b1ff178263918103f84ae5751d6f136a0cb919a0d454e
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://601cc96d47990d2ca65b1ff178263918103f84ae5751d6f136a0cb919a0d454e
          exitCode: 2
          finishedAt: "2026-12-25T19:34:12Z"
          reason: Error
          startedAt: "2026-12-25T19:34:12Z"
      name: app
      ready: false
      resources: {}
      restartCount: 4
      started: false
      state:
        waiting:
          message: back-off 1m20s restarting failed container=app pod=web-64885cbd59-2qt4g_not-a-chain(6be90240-25d9-4e7a-b6f7-8203136bc77e)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-gtz8n
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.38
    podIPs:
    - ip: 10.244.0.38
    qosClass: BestEffort
    startTime: "2026-12-25T19:32:39Z"
kind: PodList
metadata:
  resourceVersion: "2616"
