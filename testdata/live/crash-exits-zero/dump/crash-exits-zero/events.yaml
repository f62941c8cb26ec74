---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:35.925867Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-66d58f64c4-2m6ls
    namespace: crash-exits-zero
    resourceVersion: "342"
    uid: 07b009f5-b4da-4ced-a743-470e437fa2a1
  lastTimestamp: null
  message: Successfully assigned crash-exits-zero/web-66d58f64c4-2m6ls to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:35Z"
    name: web-66d58f64c4-2m6ls.18f496042e2509a1
    namespace: crash-exits-zero
    resourceVersion: "350"
    uid: 01dfce53-ef88-40d3-ab31-934ef9369353
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:38Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-66d58f64c4-2m6ls
    namespace: crash-exits-zero
    resourceVersion: "346"
    uid: 07b009f5-b4da-4ced-a743-470e437fa2a1
  lastTimestamp: "2026-12-25T19:33:21Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:39Z"
    name: web-66d58f64c4-2m6ls.18f49604be31621c
    namespace: crash-exits-zero
    resourceVersion: "2221"
    uid: 75a2b6df-eda7-42b9-af58-5063cc84ea04
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:38Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-66d58f64c4-2m6ls
    namespace: crash-exits-zero
    resourceVersion: "346"
    uid: 07b009f5-b4da-4ced-a743-470e437fa2a1
  lastTimestamp: "2026-12-25T19:33:21Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:39Z"
    name: web-66d58f64c4-2m6ls.18f49604c2f16fb3
    namespace: crash-exits-zero
    resourceVersion: "2223"
    uid: 182b4ba9-520f-49e1-a7b2-31504547416a
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:39Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-66d58f64c4-2m6ls
    namespace: crash-exits-zero
    resourceVersion: "346"
    uid: 07b009f5-b4da-4ced-a743-470e437fa2a1
  lastTimestamp: "2026-12-25T19:33:22Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:40Z"
    name: web-66d58f64c4-2m6ls.18f49604fe105929
    namespace: crash-exits-zero
    resourceVersion: "2229"
    uid: 66a9eb0c-717f-408c-a589-e578be096c89
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 12
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-66d58f64c4-2m6ls
    namespace: crash-exits-zero
    resourceVersion: "346"
    uid: 07b009f5-b4da-4ced-a743-470e437fa2a1
  lastTimestamp: "2026-12-25T19:33:53Z"
  message: Back-off restarting failed container app in pod web-66d58f64c4-2m6ls_crash-exits-zero(07b009f5-b4da-4ced-a743-470e437fa2a1)
  metadata:
    creationTimestamp: "2026-12-25T19:31:42Z"
    name: web-66d58f64c4-2m6ls.18f49605cb3f1d9f
    namespace: crash-exits-zero
    resourceVersion: "2404"
    uid: b04b753f-0c85-440c-bd68-fbcfb835969a
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:35Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-66d58f64c4
    namespace: crash-exits-zero
    resourceVersion: "338"
    uid: 1d0ffcc8-0b10-4d1b-b691-f8f43fd64cc7
  lastTimestamp: "2026-12-25T19:31:35Z"
  message: 'Created pod: web-66d58f64c4-2m6ls'
  metadata:
    creationTimestamp: "2026-12-25T19:31:35Z"
    name: web-66d58f64c4.18f4960426ca9e88
    namespace: crash-exits-zero
    resourceVersion: "347"
    uid: ea6848d4-7db2-4b96-a10a-28f7894d3938
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:35Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-exits-zero
    resourceVersion: "337"
    uid: 1d139136-b9fa-46ee-ae6a-3532fb235158
  lastTimestamp: "2026-12-25T19:31:35Z"
  message: Scaled up replica set web-66d58f64c4 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:35Z"
    name: web.18f4960417e10c51
    namespace: crash-exits-zero
    resourceVersion: "339"
    uid: 7f9062bf-4439-4c6d-bf06-d829e344852a
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2441"
