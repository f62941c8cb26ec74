---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:43.020676Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-789c6d4b85-xbs2k
    namespace: crash-max-map-count
    resourceVersion: "437"
    uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  lastTimestamp: null
  message: Successfully assigned crash-max-map-count/web-789c6d4b85-xbs2k to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:43Z"
    name: web-789c6d4b85-xbs2k.18f49605d5073073
    namespace: crash-max-map-count
    resourceVersion: "447"
    uid: d5974c4e-1895-4b8b-9757-2bcd2ebb046c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:45Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-789c6d4b85-xbs2k
    namespace: crash-max-map-count
    resourceVersion: "441"
    uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  lastTimestamp: "2026-12-25T19:33:21Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:46Z"
    name: web-789c6d4b85-xbs2k.18f496066962e782
    namespace: crash-max-map-count
    resourceVersion: "2220"
    uid: 271d9141-37da-4c0e-b2cc-050cba3fabe9
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:45Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-789c6d4b85-xbs2k
    namespace: crash-max-map-count
    resourceVersion: "441"
    uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  lastTimestamp: "2026-12-25T19:33:21Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:46Z"
    name: web-789c6d4b85-xbs2k.18f496066d01770c
    namespace: crash-max-map-count
    resourceVersion: "2222"
    uid: e19bcd73-9b7c-455d-baa6-81cb130b2d95
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:46Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-789c6d4b85-xbs2k
    namespace: crash-max-map-count
    resourceVersion: "441"
    uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  lastTimestamp: "2026-12-25T19:33:22Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:46Z"
    name: web-789c6d4b85-xbs2k.18f496069415cdf8
    namespace: crash-max-map-count
    resourceVersion: "2228"
    uid: e5f53d70-0345-41db-9a70-cfc158cb2a89
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 10
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:50Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-789c6d4b85-xbs2k
    namespace: crash-max-map-count
    resourceVersion: "441"
    uid: ef2ed955-2e4e-4d2f-8ced-5866487b869e
  lastTimestamp: "2026-12-25T19:33:50Z"
  message: Back-off restarting failed container app in pod web-789c6d4b85-xbs2k_crash-max-map-count(ef2ed955-2e4e-4d2f-8ced-5866487b869e)
  metadata:
    creationTimestamp: "2026-12-25T19:31:50Z"
    name: web-789c6d4b85-xbs2k.18f4960799876f18
    namespace: crash-max-map-count
    resourceVersion: "2394"
    uid: 4202537d-bcdf-47e2-b334-b5b4981d0da1
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:43Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-789c6d4b85
    namespace: crash-max-map-count
    resourceVersion: "434"
    uid: 8ec83621-d88f-4c2a-8278-2877475ef0f8
  lastTimestamp: "2026-12-25T19:31:43Z"
  message: 'Created pod: web-789c6d4b85-xbs2k'
  metadata:
    creationTimestamp: "2026-12-25T19:31:43Z"
    name: web-789c6d4b85.18f49605d770b6f9
    namespace: crash-max-map-count
    resourceVersion: "444"
    uid: 32c99ac2-dd4e-4401-bb9f-4c8b79a0ba7a
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:42Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-max-map-count
    resourceVersion: "432"
    uid: df41c974-1d77-487e-9ada-91f974a7d272
  lastTimestamp: "2026-12-25T19:31:42Z"
  message: Scaled up replica set web-789c6d4b85 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:42Z"
    name: web.18f49605bc9ae7d0
    namespace: crash-max-map-count
    resourceVersion: "436"
    uid: 8c4571c9-3fdf-4a3f-9019-d99d3990249e
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2410"
