---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:52.968303Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "570"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: null
  message: Successfully assigned crash-post-start/web-5876b8c87c-nq5kr to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:53Z"
    name: web-5876b8c87c-nq5kr.18f4960825f3e9af
    namespace: crash-post-start
    resourceVersion: "579"
    uid: 39f080e4-c4cf-46b4-8afd-64e10d38501f
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:54Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "575"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: "2026-12-25T19:33:36Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    name: web-5876b8c87c-nq5kr.18f496089e988f43
    namespace: crash-post-start
    resourceVersion: "2313"
    uid: ecb45ca0-16b4-4f17-901c-1a06d5834bcf
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:55Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "575"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: "2026-12-25T19:33:36Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    name: web-5876b8c87c-nq5kr.18f49608a4550b40
    namespace: crash-post-start
    resourceVersion: "2314"
    uid: c740651a-a42b-4f3e-b8d5-b51a6d6ae7f5
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:55Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "575"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: "2026-12-25T19:33:36Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:56Z"
    name: web-5876b8c87c-nq5kr.18f49608cd822870
    namespace: crash-post-start
    resourceVersion: "2315"
    uid: d4132e57-18f3-4151-a58f-2de3073b548d
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:56Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "575"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: "2026-12-25T19:33:36Z"
  message: PostStartHook failed
  metadata:
    creationTimestamp: "2026-12-25T19:31:56Z"
    name: web-5876b8c87c-nq5kr.18f49608e85bb51b
    namespace: crash-post-start
    resourceVersion: "2316"
    uid: 531d64b1-7ef2-4797-8efe-272006fc78c8
  reason: FailedPostStartHook
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:56Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "575"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: "2026-12-25T19:33:36Z"
  message: FailedPostStartHook
  metadata:
    creationTimestamp: "2026-12-25T19:31:56Z"
    name: web-5876b8c87c-nq5kr.18f49608e85bc904
    namespace: crash-post-start
    resourceVersion: "2317"
    uid: c786ed2c-7dc5-477c-b00b-174253635188
  reason: Killing
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 11
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5876b8c87c-nq5kr
    namespace: crash-post-start
    resourceVersion: "575"
    uid: e46978cb-0562-485f-842f-30f710a38fa6
  lastTimestamp: "2026-12-25T19:33:41Z"
  message: Back-off restarting failed container app in pod web-5876b8c87c-nq5kr_crash-post-start(e46978cb-0562-485f-842f-30f710a38fa6)
  metadata:
    creationTimestamp: "2026-12-25T19:32:10Z"
    name: web-5876b8c87c-nq5kr.18f4960b932d79a5
    namespace: crash-post-start
    resourceVersion: "2351"
    uid: c17a6fa3-165a-4064-ae64-6556cdd3b428
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:52Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-5876b8c87c
    namespace: crash-post-start
    resourceVersion: "565"
    uid: 5b783e2d-f8d4-411e-9e72-6db9d2ff03ac
  lastTimestamp: "2026-12-25T19:31:52Z"
  message: 'Created pod: web-5876b8c87c-nq5kr'
  metadata:
    creationTimestamp: "2026-12-25T19:31:52Z"
    name: web-5876b8c87c.18f496081ef09620
    namespace: crash-post-start
    resourceVersion: "576"
    uid: 5531afd2-63e2-459c-8374-6fa1068b4c5d
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:52Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-post-start
    resourceVersion: "563"
    uid: b8895cb0-8d63-4653-8a15-b211c10594b8
  lastTimestamp: "2026-12-25T19:31:52Z"
  message: Scaled up replica set web-5876b8c87c from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:52Z"
    name: web.18f49608104a5d18
    namespace: crash-post-start
    resourceVersion: "567"
    uid: 54b87031-3375-4a35-85eb-31fa37ee16eb
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2365"
