---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:31:39.350802Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "391"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: null
  message: Successfully assigned crash-liveness/web-84b7b4bcd7-rgvbl to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:31:39Z"
    name: web-84b7b4bcd7-rgvbl.18f49604fa4951ed
    namespace: crash-liveness
    resourceVersion: "402"
    uid: 1c71b967-8988-48ae-b2d3-0572514ab4d2
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 6
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "397"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: "2026-12-25T19:33:28Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:31:42Z"
    name: web-84b7b4bcd7-rgvbl.18f49605aa9d6683
    namespace: crash-liveness
    resourceVersion: "2258"
    uid: 60aa02d3-4b23-4c7a-9105-2c2f4e0c7694
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 6
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:42Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "397"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: "2026-12-25T19:33:28Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:31:42Z"
    name: web-84b7b4bcd7-rgvbl.18f49605b367a1f9
    namespace: crash-liveness
    resourceVersion: "2260"
    uid: 19071a79-0a29-4c99-a607-195b172a1677
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 6
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:43Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "397"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: "2026-12-25T19:33:29Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:31:43Z"
    name: web-84b7b4bcd7-rgvbl.18f49605de952f1f
    namespace: crash-liveness
    resourceVersion: "2275"
    uid: 5ea85091-eec1-4e67-8ac3-8a1e70c21c06
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 15
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:44Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "397"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: "2026-12-25T19:32:30Z"
  message: 'Readiness probe failed: Get "http://10.244.0.7:8080/": dial tcp 10.244.0.7:8080:
    connect: connection refused'
  metadata:
    creationTimestamp: "2026-12-25T19:31:44Z"
    name: web-84b7b4bcd7-rgvbl.18f4960633424c78
    namespace: crash-liveness
    resourceVersion: "1261"
    uid: a6959af4-17f1-460d-bccc-cb92de31af7d
  reason: Unhealthy
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 10
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:45Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "397"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: "2026-12-25T19:32:30Z"
  message: 'Liveness probe failed: Get "http://10.244.0.7:8080/": dial tcp 10.244.0.7:8080:
    connect: connection refused'
  metadata:
    creationTimestamp: "2026-12-25T19:31:45Z"
    name: web-84b7b4bcd7-rgvbl.18f496065a97b2c8
    namespace: crash-liveness
    resourceVersion: "1248"
    uid: c42999fc-71d9-4859-bb55-6c63975425ab
  reason: Unhealthy
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 6
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:55Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-84b7b4bcd7-rgvbl
    namespace: crash-liveness
    resourceVersion: "397"
    uid: ac5c690c-14c0-4eda-bd2b-ae32ed57d382
  lastTimestamp: "2026-12-25T19:33:45Z"
  message: Container app failed liveness probe, will be restarted
  metadata:
    creationTimestamp: "2026-12-25T19:31:55Z"
    name: web-84b7b4bcd7-rgvbl.18f49608ae72e51e
    namespace: crash-liveness
    resourceVersion: "2371"
    uid: a6722288-c1b2-429c-b130-e85bdf79c2d2
  reason: Killing
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:39Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-84b7b4bcd7
    namespace: crash-liveness
    resourceVersion: "383"
    uid: adc071a8-a5ed-4650-bfca-9edccf1d1b1f
  lastTimestamp: "2026-12-25T19:31:39Z"
  message: 'Created pod: web-84b7b4bcd7-rgvbl'
  metadata:
    creationTimestamp: "2026-12-25T19:31:39Z"
    name: web-84b7b4bcd7.18f49604f791cf18
    namespace: crash-liveness
    resourceVersion: "398"
    uid: d96493d0-4c45-4dd3-828f-640a7d5ded62
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:31:38Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: crash-liveness
    resourceVersion: "378"
    uid: 8a3c8bbe-a055-44f7-8ce6-142ba5a62e81
  lastTimestamp: "2026-12-25T19:31:38Z"
  message: Scaled up replica set web-84b7b4bcd7 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:31:38Z"
    name: web.18f49604d0655a79
    namespace: crash-liveness
    resourceVersion: "385"
    uid: 45944e1b-ecee-4481-8949-c850452feae5
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2428"
