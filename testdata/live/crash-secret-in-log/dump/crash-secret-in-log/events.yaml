---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:55.535841Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-68c599d85c-8cww4
    namespace: crash-secret-in-log
    resourceVersion: "608"
    uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  lastTimestamp: null
  message: Successfully assigned crash-secret-in-log/web-68c599d85c-8cww4 to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    name: web-68c599d85c-8cww4.18f49608befd66d1
    namespace: crash-secret-in-log
    resourceVersion: "619"
    uid: 91ba9c02-6242-4db2-93c5-459ba6042e40
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:57Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-68c599d85c-8cww4
    namespace: crash-secret-in-log
    resourceVersion: "609"
    uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  lastTimestamp: "2026-12-25T19:33:31Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:57Z"
    name: web-68c599d85c-8cww4.18f496092c2094cf
    namespace: crash-secret-in-log
    resourceVersion: "2281"
    uid: a2f16b63-ea97-41c6-b399-807b18852f70
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:57Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-68c599d85c-8cww4
    namespace: crash-secret-in-log
    resourceVersion: "609"
    uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  lastTimestamp: "2026-12-25T19:33:31Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:57Z"
    name: web-68c599d85c-8cww4.18f49609356bac92
    namespace: crash-secret-in-log
    resourceVersion: "2282"
    uid: a831de65-0986-4ed1-83f3-8b80dedad4e2
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 5
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:58Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-68c599d85c-8cww4
    namespace: crash-secret-in-log
    resourceVersion: "609"
    uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  lastTimestamp: "2026-12-25T19:33:31Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:58Z"
    name: web-68c599d85c-8cww4.18f49609601d4546
    namespace: crash-secret-in-log
    resourceVersion: "2283"
    uid: 3125065d-0666-43ac-ab3f-cbbc8ab628c5
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 9
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:03Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-68c599d85c-8cww4
    namespace: crash-secret-in-log
    resourceVersion: "609"
    uid: c7fab37f-171b-41cb-ad86-80810b9c0fda
  lastTimestamp: "2026-12-25T19:33:33Z"
  message: Back-off restarting failed container app in pod web-68c599d85c-8cww4_crash-secret-in-log(c7fab37f-171b-41cb-ad86-80810b9c0fda)
  metadata:
    creationTimestamp: "2026-12-25T19:32:06Z"
    name: web-68c599d85c-8cww4.18f4960a8d68bd7e
    namespace: crash-secret-in-log
    resourceVersion: "2290"
    uid: 6bf0ab90-36bd-49b1-890c-c9b5c5757190
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:55Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-68c599d85c
    namespace: crash-secret-in-log
    resourceVersion: "601"
    uid: a147784c-00d0-4c6e-a256-c0fede8a9433
  lastTimestamp: "2026-12-25T19:31:55Z"
  message: 'Created pod: web-68c599d85c-8cww4'
  metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    name: web-68c599d85c.18f49608b97f5a23
    namespace: crash-secret-in-log
    resourceVersion: "611"
    uid: f639f0a0-4ebf-4526-990d-0becf27e4a32
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:55Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-secret-in-log
    resourceVersion: "600"
    uid: d1633465-6964-4694-9ee3-697bec4515c3
  lastTimestamp: "2026-12-25T19:31:55Z"
  message: Scaled up replica set web-68c599d85c from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    name: web.18f49608aac29143
    namespace: crash-secret-in-log
    resourceVersion: "604"
    uid: 908f5fb9-d183-409c-8486-ec6fc3deb403
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2319"
