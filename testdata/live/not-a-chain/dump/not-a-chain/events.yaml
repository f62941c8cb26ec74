---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:32:39.815459Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-64885cbd59-2qt4g
    namespace: not-a-chain
    resourceVersion: "1482"
    uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  lastTimestamp: null
  message: Successfully assigned not-a-chain/web-64885cbd59-2qt4g to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:39Z"
    name: web-64885cbd59-2qt4g.18f496130e42c729
    namespace: not-a-chain
    resourceVersion: "1489"
    uid: 684db73b-ccf9-45f0-b2a5-c0b6ae735550
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:40Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-64885cbd59-2qt4g
    namespace: not-a-chain
    resourceVersion: "1485"
    uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  lastTimestamp: "2026-12-25T19:34:12Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web-64885cbd59-2qt4g.18f49613344350da
    namespace: not-a-chain
    resourceVersion: "2487"
    uid: 61cda45a-bbab-4410-a627-29baa93a898e
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:40Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-64885cbd59-2qt4g
    namespace: not-a-chain
    resourceVersion: "1485"
    uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  lastTimestamp: "2026-12-25T19:34:12Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web-64885cbd59-2qt4g.18f4961335846912
    namespace: not-a-chain
    resourceVersion: "2489"
    uid: aa9de443-8377-479c-958a-2d2cbc1ced15
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:40Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-64885cbd59-2qt4g
    namespace: not-a-chain
    resourceVersion: "1485"
    uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  lastTimestamp: "2026-12-25T19:34:12Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web-64885cbd59-2qt4g.18f496134118193f
    namespace: not-a-chain
    resourceVersion: "2490"
    uid: afe680a0-380b-4628-adc9-99311de710b1
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 9
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-64885cbd59-2qt4g
    namespace: not-a-chain
    resourceVersion: "1485"
    uid: 6be90240-25d9-4e7a-b6f7-8203136bc77e
  lastTimestamp: "2026-12-25T19:34:24Z"
  message: Back-off restarting failed container app in pod web-64885cbd59-2qt4g_not-a-chain(6be90240-25d9-4e7a-b6f7-8203136bc77e)
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-64885cbd59-2qt4g.18f49613bd6bdc5e
    namespace: not-a-chain
    resourceVersion: "2564"
    uid: 910a7381-4e6f-46d0-8c11-687905c23b77
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:39Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-64885cbd59
    namespace: not-a-chain
    resourceVersion: "1478"
    uid: d0f2a33a-c579-4736-b01d-5c963b1b393e
  lastTimestamp: "2026-12-25T19:32:39Z"
  message: 'Created pod: web-64885cbd59-2qt4g'
  metadata:
    creationTimestamp: "2026-12-25T19:32:39Z"
    name: web-64885cbd59.18f49613089dbebd
    namespace: not-a-chain
    resourceVersion: "1488"
    uid: 106d0a0f-891c-4c5f-a476-dbce50ea8420
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:39Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: not-a-chain
    resourceVersion: "1477"
    uid: 8de73253-ebd5-46a4-9f08-acc5c21de578
  lastTimestamp: "2026-12-25T19:32:39Z"
  message: Scaled up replica set web-64885cbd59 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:39Z"
    name: web.18f4961302e39e81
    namespace: not-a-chain
    resourceVersion: "1480"
    uid: 84faa99c-0d86-4eb0-931f-84e869efb3ee
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2616"
