---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:32:41.472477Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-59f7b47b6b-n9p6z
    namespace: probe-wrong-port
    resourceVersion: "1543"
    uid: 71ce0be2-d126-4ea1-892e-6d7cbd9d5688
  lastTimestamp: null
  message: Successfully assigned probe-wrong-port/web-59f7b47b6b-n9p6z to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:41Z"
    name: web-59f7b47b6b-n9p6z.18f496137106da37
    namespace: probe-wrong-port
    resourceVersion: "1553"
    uid: 09067992-6872-4473-9788-e7b229aa7614
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-59f7b47b6b-n9p6z
    namespace: probe-wrong-port
    resourceVersion: "1547"
    uid: 71ce0be2-d126-4ea1-892e-6d7cbd9d5688
  lastTimestamp: "2026-12-25T19:32:42Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-59f7b47b6b-n9p6z.18f4961399c5a5b2
    namespace: probe-wrong-port
    resourceVersion: "1569"
    uid: 1a5c4291-2187-4257-90db-03e0820c62cd
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-59f7b47b6b-n9p6z
    namespace: probe-wrong-port
    resourceVersion: "1547"
    uid: 71ce0be2-d126-4ea1-892e-6d7cbd9d5688
  lastTimestamp: "2026-12-25T19:32:42Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-59f7b47b6b-n9p6z.18f496139b8ed77d
    namespace: probe-wrong-port
    resourceVersion: "1570"
    uid: 62fdbfb9-20eb-4840-a34d-c236df2e3506
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-59f7b47b6b-n9p6z
    namespace: probe-wrong-port
    resourceVersion: "1547"
    uid: 71ce0be2-d126-4ea1-892e-6d7cbd9d5688
  lastTimestamp: "2026-12-25T19:32:42Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-59f7b47b6b-n9p6z.18f49613a7137e5e
    namespace: probe-wrong-port
    resourceVersion: "1580"
    uid: 6b5de22d-b4ef-4b35-866b-781306b24ff6
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 25
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-59f7b47b6b-n9p6z
    namespace: probe-wrong-port
    resourceVersion: "1547"
    uid: 71ce0be2-d126-4ea1-892e-6d7cbd9d5688
  lastTimestamp: "2026-12-25T19:34:35Z"
  message: 'Readiness probe failed: Get "http://10.244.0.40:8081/": dial tcp 10.244.0.40:8081:
    connect: connection refused'
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-59f7b47b6b-n9p6z.18f49613c0da8d5c
    namespace: probe-wrong-port
    resourceVersion: "2646"
    uid: c84e99d5-c8b5-477c-b62c-3a86015ad25d
  reason: Unhealthy
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:41Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-59f7b47b6b
    namespace: probe-wrong-port
    resourceVersion: "1541"
    uid: d9ca0adb-d005-4fda-b394-224ea1f49fc7
  lastTimestamp: "2026-12-25T19:32:41Z"
  message: 'Created pod: web-59f7b47b6b-n9p6z'
  metadata:
    creationTimestamp: "2026-12-25T19:32:41Z"
    name: web-59f7b47b6b.18f4961367e396fd
    namespace: probe-wrong-port
    resourceVersion: "1548"
    uid: ce7804cd-5a2d-4518-a693-c38486ea664e
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:41Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: probe-wrong-port
    resourceVersion: "1540"
    uid: a6e52dfa-ee42-4fab-9ddd-410365395bb1
  lastTimestamp: "2026-12-25T19:32:41Z"
  message: Scaled up replica set web-59f7b47b6b from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:41Z"
    name: web.18f4961363d7fa02
    namespace: probe-wrong-port
    resourceVersion: "1542"
    uid: 131368c7-e25d-4dfa-a546-91ce49ec2f9b
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2649"
