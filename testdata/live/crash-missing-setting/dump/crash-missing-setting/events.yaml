---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:45.327095Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-7874d57b7f-gbdkv
    namespace: crash-missing-setting
    resourceVersion: "472"
    uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  lastTimestamp: null
  message: Successfully assigned crash-missing-setting/web-7874d57b7f-gbdkv to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:45Z"
    name: web-7874d57b7f-gbdkv.18f496065e805821
    namespace: crash-missing-setting
    resourceVersion: "484"
    uid: 22cef71a-3e12-4f01-a35c-5c7264db473f
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:47Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-7874d57b7f-gbdkv
    namespace: crash-missing-setting
    resourceVersion: "479"
    uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  lastTimestamp: "2026-12-25T19:33:26Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:47Z"
    name: web-7874d57b7f-gbdkv.18f49606f8d9f51c
    namespace: crash-missing-setting
    resourceVersion: "2245"
    uid: 8067cd17-5f1f-4aaf-986e-79c90482367d
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:48Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-7874d57b7f-gbdkv
    namespace: crash-missing-setting
    resourceVersion: "479"
    uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  lastTimestamp: "2026-12-25T19:33:26Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:49Z"
    name: web-7874d57b7f-gbdkv.18f496070821fcf0
    namespace: crash-missing-setting
    resourceVersion: "2246"
    uid: d876a6b8-e81c-4b61-8b8e-5d009983bc61
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:48Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-7874d57b7f-gbdkv
    namespace: crash-missing-setting
    resourceVersion: "479"
    uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  lastTimestamp: "2026-12-25T19:33:27Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:49Z"
    name: web-7874d57b7f-gbdkv.18f49607331a9391
    namespace: crash-missing-setting
    resourceVersion: "2249"
    uid: 6eff5f70-d8d9-4c8d-a6d9-478d4a227b02
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 10
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:53Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-7874d57b7f-gbdkv
    namespace: crash-missing-setting
    resourceVersion: "479"
    uid: 07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d
  lastTimestamp: "2026-12-25T19:33:40Z"
  message: Back-off restarting failed container app in pod web-7874d57b7f-gbdkv_crash-missing-setting(07b3f2fc-5acc-4553-a6d2-3d6e03e96c0d)
  metadata:
    creationTimestamp: "2026-12-25T19:31:53Z"
    name: web-7874d57b7f-gbdkv.18f4960842ac4aea
    namespace: crash-missing-setting
    resourceVersion: "2345"
    uid: f5f4963c-a8e7-4a23-a63d-c7bbb03040cc
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:44Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-7874d57b7f
    namespace: crash-missing-setting
    resourceVersion: "463"
    uid: 9b065c07-e3c5-41e6-a590-c5b560ba65ac
  lastTimestamp: "2026-12-25T19:31:44Z"
  message: 'Created pod: web-7874d57b7f-gbdkv'
  metadata:
    creationTimestamp: "2026-12-25T19:31:45Z"
    name: web-7874d57b7f.18f49606460e0b94
    namespace: crash-missing-setting
    resourceVersion: "476"
    uid: 692c4b5d-8360-4591-84f9-28f8898e87f5
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:44Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-missing-setting
    resourceVersion: "462"
    uid: 56fe67d5-dbea-4c42-8caa-09e1b3e2d252
  lastTimestamp: "2026-12-25T19:31:44Z"
  message: Scaled up replica set web-7874d57b7f from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:44Z"
    name: web.18f496062f824373
    namespace: crash-missing-setting
    resourceVersion: "467"
    uid: 2cb50925-66a3-4c77-8bb1-fa022e3942ad
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2397"
