---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:48.202532Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-666788445d-t5x2h
    namespace: crash-no-command
    resourceVersion: "507"
    uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  lastTimestamp: null
  message: Successfully assigned crash-no-command/web-666788445d-t5x2h to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:48Z"
    name: web-666788445d-t5x2h.18f4960709e41465
    namespace: crash-no-command
    resourceVersion: "514"
    uid: 6585fd81-c92c-429b-ba45-3b21502c1b8e
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:51Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-666788445d-t5x2h
    namespace: crash-no-command
    resourceVersion: "510"
    uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  lastTimestamp: "2026-12-25T19:33:29Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:51Z"
    name: web-666788445d-t5x2h.18f49607cc3f7a91
    namespace: crash-no-command
    resourceVersion: "2265"
    uid: 54be0146-1449-48c3-8ad9-7272bd1419d4
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:51Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-666788445d-t5x2h
    namespace: crash-no-command
    resourceVersion: "510"
    uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  lastTimestamp: "2026-12-25T19:33:29Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:52Z"
    name: web-666788445d-t5x2h.18f49607cfd77351
    namespace: crash-no-command
    resourceVersion: "2268"
    uid: 9e9f2771-fe7e-4d70-89ab-d4b03ac522e1
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:52Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-666788445d-t5x2h
    namespace: crash-no-command
    resourceVersion: "510"
    uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  lastTimestamp: "2026-12-25T19:33:30Z"
  message: 'Error: failed to create containerd task: failed to create shim task: OCI
    runtime create failed: executable file `/app/server` not found in $PATH: No such
    file or directory: unknown'
  metadata:
    creationTimestamp: "2026-12-25T19:31:52Z"
    name: web-666788445d-t5x2h.18f496080b3f0844
    namespace: crash-no-command
    resourceVersion: "2279"
    uid: de8ce1cb-9b5f-46e5-a52c-96c84ed75816
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 10
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:54Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-666788445d-t5x2h
    namespace: crash-no-command
    resourceVersion: "510"
    uid: 6a79ccd6-9aea-4f99-a826-c6b78b709457
  lastTimestamp: "2026-12-25T19:33:46Z"
  message: Back-off restarting failed container app in pod web-666788445d-t5x2h_crash-no-command(6a79ccd6-9aea-4f99-a826-c6b78b709457)
  metadata:
    creationTimestamp: "2026-12-25T19:31:54Z"
    name: web-666788445d-t5x2h.18f49608917c3ba3
    namespace: crash-no-command
    resourceVersion: "2376"
    uid: 94ac81f0-0ba9-480c-bc6b-277e98dd3eea
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:48Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-666788445d
    namespace: crash-no-command
    resourceVersion: "504"
    uid: 90a20d0b-711f-4262-ac97-c8a75711fb16
  lastTimestamp: "2026-12-25T19:31:48Z"
  message: 'Created pod: web-666788445d-t5x2h'
  metadata:
    creationTimestamp: "2026-12-25T19:31:48Z"
    name: web-666788445d.18f4960709212cba
    namespace: crash-no-command
    resourceVersion: "513"
    uid: ac95a21c-b145-4cde-a474-c28827bc1148
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:47Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-no-command
    resourceVersion: "503"
    uid: 51ff3450-114b-437a-b84a-a21135874f08
  lastTimestamp: "2026-12-25T19:31:47Z"
  message: Scaled up replica set web-666788445d from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:47Z"
    name: web.18f49606ea309f4e
    namespace: crash-no-command
    resourceVersion: "506"
    uid: a24fb927-08e5-42e2-ac47-51991fc3649b
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2379"
