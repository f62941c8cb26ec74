---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:32.269590Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: api-7676bc97f6-jbnv5
    namespace: chain
    resourceVersion: "293"
    uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  lastTimestamp: null
  message: Successfully assigned chain/api-7676bc97f6-jbnv5 to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    name: api-7676bc97f6-jbnv5.18f496035436c6e9
    namespace: chain
    resourceVersion: "300"
    uid: d32bdf6d-d523-417f-b6bb-cb7493e0c137
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:34Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: api-7676bc97f6-jbnv5
    namespace: chain
    resourceVersion: "296"
    uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  lastTimestamp: "2026-12-25T19:32:30Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:34Z"
    name: api-7676bc97f6-jbnv5.18f49603d504e5a3
    namespace: chain
    resourceVersion: "1243"
    uid: 5037adbb-6b02-4bc3-b5e0-1298238af521
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:34Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: api-7676bc97f6-jbnv5
    namespace: chain
    resourceVersion: "296"
    uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  lastTimestamp: "2026-12-25T19:32:30Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:34Z"
    name: api-7676bc97f6-jbnv5.18f49603dcaff541
    namespace: chain
    resourceVersion: "1246"
    uid: 95ef2eb1-0837-477b-b58f-9a12692f4ffe
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:35Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: api-7676bc97f6-jbnv5
    namespace: chain
    resourceVersion: "296"
    uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  lastTimestamp: "2026-12-25T19:32:30Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:35Z"
    name: api-7676bc97f6-jbnv5.18f4960402242793
    namespace: chain
    resourceVersion: "1251"
    uid: c4096c15-2654-4ca9-9c00-5fab2f81fecb
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:44Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: api-7676bc97f6-jbnv5
    namespace: chain
    resourceVersion: "296"
    uid: e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d
  lastTimestamp: "2026-12-25T19:32:47Z"
  message: Back-off restarting failed container app in pod api-7676bc97f6-jbnv5_chain(e40ed3fc-dbeb-4bb9-bfb7-87d11831a97d)
  metadata:
    creationTimestamp: "2026-12-25T19:31:44Z"
    name: api-7676bc97f6-jbnv5.18f496061f4f4d2f
    namespace: chain
    resourceVersion: "1738"
    uid: eb1bf183-0994-4470-829a-920869096707
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:32Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: api-7676bc97f6
    namespace: chain
    resourceVersion: "291"
    uid: eaec0ce5-a5cf-4f7a-9df6-b825e7e82591
  lastTimestamp: "2026-12-25T19:31:32Z"
  message: 'Created pod: api-7676bc97f6-jbnv5'
  metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    name: api-7676bc97f6.18f496034d8391d3
    namespace: chain
    resourceVersion: "299"
    uid: abd275a5-cc82-4dcd-ac3f-3eb0aa4d8022
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:32Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: api
    namespace: chain
    resourceVersion: "289"
    uid: e8c463c8-3c05-47d6-b61c-ae8ecdce8b80
  lastTimestamp: "2026-12-25T19:31:32Z"
  message: Scaled up replica set api-7676bc97f6 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    name: api.18f496034a284fab
    namespace: chain
    resourceVersion: "294"
    uid: 1bd19b66-2a4e-430e-b0e3-52e3de5dd44d
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
- action: Binding
  eventTime: "2026-12-25T19:31:31.689419Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: db-86b9d6bb6c-9hqf5
    namespace: chain
    resourceVersion: "279"
    uid: b3f3e94e-cc2a-42c8-b521-4c1a7685e2b1
  lastTimestamp: null
  message: Successfully assigned chain/db-86b9d6bb6c-9hqf5 to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:31Z"
    name: db-86b9d6bb6c-9hqf5.18f4960331a1ed5f
    namespace: chain
    resourceVersion: "283"
    uid: 41d0a3eb-2412-46bd-ba7e-92671c1d16af
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:33Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: db-86b9d6bb6c-9hqf5
    namespace: chain
    resourceVersion: "280"
    uid: b3f3e94e-cc2a-42c8-b521-4c1a7685e2b1
  lastTimestamp: "2026-12-25T19:31:33Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:33Z"
    name: db-86b9d6bb6c-9hqf5.18f49603ad53bd27
    namespace: chain
    resourceVersion: "325"
    uid: b9739ab3-ded6-4a7b-b0d7-34b83a8cd143
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:33Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: db-86b9d6bb6c-9hqf5
    namespace: chain
    resourceVersion: "280"
    uid: b3f3e94e-cc2a-42c8-b521-4c1a7685e2b1
  lastTimestamp: "2026-12-25T19:31:33Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:33Z"
    name: db-86b9d6bb6c-9hqf5.18f49603b162f5b3
    namespace: chain
    resourceVersion: "326"
    uid: 4f186471-5ea0-49d8-b086-e335c572a507
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:34Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: db-86b9d6bb6c-9hqf5
    namespace: chain
    resourceVersion: "280"
    uid: b3f3e94e-cc2a-42c8-b521-4c1a7685e2b1
  lastTimestamp: "2026-12-25T19:31:34Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:34Z"
    name: db-86b9d6bb6c-9hqf5.18f49603e3cda8fa
    namespace: chain
    resourceVersion: "332"
    uid: 7c9dcbdb-a90a-4543-98ba-3e298e2558b0
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:31Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: db-86b9d6bb6c
    namespace: chain
    resourceVersion: "274"
    uid: 35cd155a-738a-44b4-bb60-4294e0d28fc6
  lastTimestamp: "2026-12-25T19:31:31Z"
  message: 'Created pod: db-86b9d6bb6c-9hqf5'
  metadata:
    creationTimestamp: "2026-12-25T19:31:31Z"
    name: db-86b9d6bb6c.18f496032c9e0010
    namespace: chain
    resourceVersion: "284"
    uid: 981fef60-c187-4cd4-a579-4bd54db11974
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:31Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: db
    namespace: chain
    resourceVersion: "273"
    uid: f6aff996-4281-4b8e-aafb-3c494221516c
  lastTimestamp: "2026-12-25T19:31:31Z"
  message: Scaled up replica set db-86b9d6bb6c from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:31Z"
    name: db.18f4960325e80530
    namespace: chain
    resourceVersion: "275"
    uid: 0ef9e150-37fa-4f9b-955f-19166b481d79
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
- action: Binding
  eventTime: "2026-12-25T19:31:32.934062Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-d87dd4d8c-2nrmp
    namespace: chain
    resourceVersion: "308"
    uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  lastTimestamp: null
  message: Successfully assigned chain/web-d87dd4d8c-2nrmp to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:33Z"
    name: web-d87dd4d8c-2nrmp.18f496037bd223c3
    namespace: chain
    resourceVersion: "314"
    uid: 7f54da86-0e25-49f0-9047-692e48d80094
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:34Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-d87dd4d8c-2nrmp
    namespace: chain
    resourceVersion: "311"
    uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  lastTimestamp: "2026-12-25T19:32:31Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:34Z"
    name: web-d87dd4d8c-2nrmp.18f49603f0b08d34
    namespace: chain
    resourceVersion: "1262"
    uid: e8205e5e-ebf9-4469-b7ad-a545b13a5260
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:35Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-d87dd4d8c-2nrmp
    namespace: chain
    resourceVersion: "311"
    uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  lastTimestamp: "2026-12-25T19:32:31Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:35Z"
    name: web-d87dd4d8c-2nrmp.18f49603f8268a90
    namespace: chain
    resourceVersion: "1263"
    uid: fc0b53d3-645d-4cc8-9c16-435948d07152
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:35Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-d87dd4d8c-2nrmp
    namespace: chain
    resourceVersion: "311"
    uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  lastTimestamp: "2026-12-25T19:32:31Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:35Z"
    name: web-d87dd4d8c-2nrmp.18f496041f8f1f57
    namespace: chain
    resourceVersion: "1265"
    uid: c3bf12d4-b491-4c42-a4e8-197d0ebebbe0
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 6
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:40Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-d87dd4d8c-2nrmp
    namespace: chain
    resourceVersion: "311"
    uid: 745bd303-c82a-4523-99f8-fc1f384f1eae
  lastTimestamp: "2026-12-25T19:32:51Z"
  message: Back-off restarting failed container app in pod web-d87dd4d8c-2nrmp_chain(745bd303-c82a-4523-99f8-fc1f384f1eae)
  metadata:
    creationTimestamp: "2026-12-25T19:31:40Z"
    name: web-d87dd4d8c-2nrmp.18f496053532002e
    namespace: chain
    resourceVersion: "1964"
    uid: 63552f69-ca2c-43a3-af1e-90efd0d58186
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:32Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-d87dd4d8c
    namespace: chain
    resourceVersion: "306"
    uid: 5101cc5a-4331-4b83-92c3-cca2c9735dbe
  lastTimestamp: "2026-12-25T19:31:32Z"
  message: 'Created pod: web-d87dd4d8c-2nrmp'
  metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    name: web-d87dd4d8c.18f49603759d1707
    namespace: chain
    resourceVersion: "312"
    uid: 95e6874f-c5df-43ce-bc4f-6609b0c102c5
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:32Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: chain
    resourceVersion: "305"
    uid: 812bcff3-a235-47d4-928c-6b1d27503e63
  lastTimestamp: "2026-12-25T19:31:32Z"
  message: Scaled up replica set web-d87dd4d8c from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:32Z"
    name: web.18f496037185d9ed
    namespace: chain
    resourceVersion: "309"
    uid: b2e6ccc3-fbcf-46e5-a6fc-a692b27f0251
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "1988"
