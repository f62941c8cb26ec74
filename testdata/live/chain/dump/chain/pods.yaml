---
apiVersion: v1
items:
- metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    generateName: api-7676bc97f6-
    generation: 1
    labels:
      app: api
      pod-template-hash: 7676bc97f6
    name: api-7676bc97f6-jbnv5
    namespace: chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: api-7676bc97f6
      uid: eaec0ce5-a5cf-4f7a-9df6-b825e7e82591
    resourceVersion: "1750"
    uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  spec:
    containers:
    - command:
      - sh
      - -c
      - timeout 5 wget -qO- "$DB" || exit 1; exec httpd -f -p 8080 -h /www
      env:
      - name: DB
        value: http://db:5432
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
        name: kube-api-access-2frs4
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
    - name: kube-api-access-2frs4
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
      lastTransitionTime: "2026-12-25T19:31:35Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:32Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:34Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:34Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:32Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://92f7cad775df1b2a8fd9d4bc9543552871ce1370f900716e60476c392128a7c6
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://92f7cad775df1b2a8fd9d4bc9543552871ce1370f900716e60476c392128a7c6
          exitCode: 1
          finishedAt: "2026-12-25T19:32:33Z"
          reason: Error
          startedAt: "2026-12-25T19:32:30Z"
      name: app
      ready: false
      resources: {}
      restartCount: 3
      started: false
      state:
        waiting:
          message: back-off 40s restarting failed container=app pod=api-7676bc97f6-jbnv5_chain(e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-2frs4
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.4
    podIPs:
    - ip: 10.244.0.4
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:32Z"
- metadata:
    creationTimestamp: "2026-12-25T19:31:31Z"
    generateName: db-86b9d6bb6c-
    generation: 1
    labels:
      app: db
      pod-template-hash: 86b9d6bb6c
    name: db-86b9d6bb6c-9hqf5
    namespace: chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: db-86b9d6bb6c
      uid: 35cd155a-738a-44b4-bb60-4294e0d28fc6
    resourceVersion: "343"
    uid: b3f3e94e-cc2a-42c8-b521-4c1a7685e2b1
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
        name: kube-api-access-jdnfd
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
    - name: kube-api-access-jdnfd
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
      lastTransitionTime: "2026-12-25T19:31:35Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:31Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:35Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:35Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:31Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://c9b997f1823dc12901f39923c65c8f30bd1f85aabdf3ad5c724c6810b79411d8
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
          startedAt: "2026-12-25T19:31:34Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-jdnfd
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.3
    podIPs:
    - ip: 10.244.0.3
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:31Z"
- metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    generateName: web-d87dd4d8c-
    generation: 1
    labels:
      app: web
      pod-template-hash: d87dd4d8c
    name: web-d87dd4d8c-2nrmp
    namespace: chain
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-d87dd4d8c
      uid: 5101cc5a-4331-4b83-92c3-cca2c9735dbe
    resourceVersion: "1974"
    uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  spec:
    containers:
    - command:
      - sh
      - -c
      - timeout 5 wget -qO- "$API_URL" || exit 1; exec httpd -f -p 8080 -h /www
      envFrom:
      - configMapRef:
          name: web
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
        name: kube-api-access-9lznj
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
    - name: kube-api-access-9lznj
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
      lastTransitionTime: "2026-12-25T19:31:36Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:32Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:36Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:32:36Z"
      message: 'containers with unready status: [app]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T19:31:32Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://6fab1d5d0e12085afe2b55c85c354236cd6e77cce6205a5a292c40ce8f2c9a4c
      image: example.test/toolbox:1
      imageID: sha256:23e938a1a2f5ddecf0fbab09a7daec6f7f6cb5f144a5ebbb306ddd5ff4443d7f
      lastState:
        terminated:
          containerID: containerd://6fab1d5d0e12085afe2b55c85c354236cd6e77cce6205a5a292c40ce8f2c9a4c
          exitCode: 1
          finishedAt: "2026-12-25T19:32:34Z"
          reason: Error
          startedAt: "2026-12-25T19:32:31Z"
      name: app
      ready: false
      resources: {}
      restartCount: 3
      started: false
      state:
        waiting:
          message: back-off 40s restarting failed container=app pod=web-d87dd4d8c-2nrmp_chain(745bd303-c82a-4523-99f8-fc1f384f1eae)
          reason: CrashLoopBackOff
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9lznj
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.5
    podIPs:
    - ip: 10.244.0.5
    qosClass: BestEffort
    startTime: "2026-12-25T19:31:32Z"
kind: PodList
metadata:
  resourceVersion: "1992"
