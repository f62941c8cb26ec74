---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:32:03Z"
    generateName: postgresql-5d8d9dcc99-
    generation: 1
    labels:
      app: postgresql
      pod-template-hash: 5d8d9dcc99
    name: postgresql-5d8d9dcc99-x8pkr
    namespace: init-waits-for-nothing
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: postgresql-5d8d9dcc99
      uid: 20b9bfb3-c78b-44b1-a9d4-8176361822b9
    resourceVersion: "862"
    uid: c4b3d194-fdea-43fc-ad12-a640cb462007
  spec:
    containers:
    - command:
      - sh
      - -c
      - exec httpd -f -p 5432 -h /www
      image: example.test/toolbox:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 5432
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-5zffb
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
    - name: kube-api-access-5zffb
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
      lastTransitionTime: "2026-12-25T19:32:07Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:04Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:07Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:07Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:03Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://fdcdffbbcebca8a556920a2bbde51fc97cbd3908794e7dadd18af75e5b19c1f3
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState: {}
      name: app
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T19:32:07Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-5zffb
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.16
    podIPs:
    - ip: 10.244.0.16
    qosClass: BestEffort
    startTime: "2026-12-25T19:32:04Z"
- metadata:
    creationTimestamp: "2026-12-25T19:32:02Z"
    generateName: web-786c49d96-
    generation: 1
    labels:
      app: web
      pod-template-hash: 786c49d96
    name: web-786c49d96-wnhqh
    namespace: init-waits-for-nothing
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-786c49d96
      uid: 033981a4-b99d-431b-b43a-03257aba1150
    resourceVersion: "835"
    uid: 87ad91fc-04c5-4007-857e-61f52d7006a5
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
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x8v7b
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - sh
      - -c
      - until nslookup postgres.init-waits-for-nothing.svc.cluster.local; do sleep
        15; done
      image: example.test/toolbox:1
      imagePullPolicy: IfNotPresent
      name: wait
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x8v7b
        readOnly: true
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
    - name: kube-api-access-x8v7b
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
      lastTransitionTime: "2026-12-25T19:32:07Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:02Z"
      message: 'containers with incomplete status: [wait]'
      observedGeneration: 1
      reason: ContainersNotInitialized
      status: "False"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:02Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:02Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:02Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: example.test/toolbox:1
      imageID: ""
      lastState: {}
      name: app
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          reason: PodInitializing
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x8v7b
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    initContainerStatuses:
    - containerID: containerd://7d6153d09ffcfd1ef58bbf3e4154fda8d990555d8db52d232f0893c32c731b6f
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState: {}
      name: wait
      ready: false
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T19:32:06Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x8v7b
        readOnly: true
        recursiveReadOnly: Disabled
    observedGeneration: 1
    phase: Pending
    podIP: 10.244.0.15
    podIPs:
    - ip: 10.244.0.15
    qosClass: BestEffort
    startTime: "2026-12-25T19:32:02Z"
kind: PodList
metadata:
  resourceVersion: "2239"
