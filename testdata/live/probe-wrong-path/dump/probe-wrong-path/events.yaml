---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:32:40.471036Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-5ccd85674c-cjqdn
    namespace: probe-wrong-path
    resourceVersion: "1516"
    uid: 8c89c435-d125-4b2e-9763-b6cd6dd4b4db
  lastTimestamp: null
  message: Successfully assigned probe-wrong-path/web-5ccd85674c-cjqdn to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web-5ccd85674c-cjqdn.18f496133555f2cf
    namespace: probe-wrong-path
    resourceVersion: "1523"
    uid: cfb5e76c-8134-408b-9a34-5447ec46e3f4
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:41Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5ccd85674c-cjqdn
    namespace: probe-wrong-path
    resourceVersion: "1517"
    uid: 8c89c435-d125-4b2e-9763-b6cd6dd4b4db
  lastTimestamp: "2026-12-25T19:32:41Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:32:41Z"
    name: web-5ccd85674c-cjqdn.18f4961385db96ef
    namespace: probe-wrong-path
    resourceVersion: "1565"
    uid: f53ab2c4-22a6-4595-84a2-825f4fb695fd
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:41Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-5ccd85674c-cjqdn
    namespace: probe-wrong-path
    resourceVersion: "1517"
    uid: 8c89c435-d125-4b2e-9763-b6cd6dd4b4db
  lastTimestamp: "2026-12-25T19:32:41Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:32:41Z"
    name: web-5ccd85674c-cjqdn.18f4961389fe5e0d
    namespace: probe-wrong-path
    resourceVersion: "1566"
    uid: 99c1c352-94f5-4adb-ba07-30c5d4e41b48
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
    name: web-5ccd85674c-cjqdn
    namespace: probe-wrong-path
    resourceVersion: "1517"
    uid: 8c89c435-d125-4b2e-9763-b6cd6dd4b4db
  lastTimestamp: "2026-12-25T19:32:42Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-5ccd85674c-cjqdn.18f4961397b9a083
    namespace: probe-wrong-path
    resourceVersion: "1568"
    uid: d131611e-1bd4-4526-af9f-59bd000ffc32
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
    name: web-5ccd85674c-cjqdn
    namespace: probe-wrong-path
    resourceVersion: "1517"
    uid: 8c89c435-d125-4b2e-9763-b6cd6dd4b4db
  lastTimestamp: "2026-12-25T19:34:37Z"
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 404'
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-5ccd85674c-cjqdn.18f49613c421886a
    namespace: probe-wrong-path
    resourceVersion: "2654"
    uid: b21f9428-23a9-4947-87b0-3986d5852acd
  reason: Unhealthy
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:40Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-5ccd85674c
    namespace: probe-wrong-path
    resourceVersion: "1513"
    uid: f4506f40-50e3-40ed-8e1c-b8ef89638f00
  lastTimestamp: "2026-12-25T19:32:40Z"
  message: 'Created pod: web-5ccd85674c-cjqdn'
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web-5ccd85674c.18f4961333610acf
    namespace: probe-wrong-path
    resourceVersion: "1520"
    uid: 5c7fdf06-20e0-4103-9aff-82bc783c9a15
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:40Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: probe-wrong-path
    resourceVersion: "1512"
    uid: a6c73866-e0dc-4bd1-97f8-fbf8b0beb401
  lastTimestamp: "2026-12-25T19:32:40Z"
  message: Scaled up replica set web-5ccd85674c from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:40Z"
    name: web.18f496133207a3df
    namespace: probe-wrong-path
    resourceVersion: "1514"
    uid: ba9d559a-5225-4771-a9da-91304b90769e
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2654"
