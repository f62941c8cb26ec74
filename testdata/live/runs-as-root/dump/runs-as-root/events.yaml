---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:32:42.425767Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-78665d5c79-zxq2f
    namespace: runs-as-root
    resourceVersion: "1576"
    uid: a835f928-cabf-4060-a0f3-fe12342201d6
  lastTimestamp: null
  message: Successfully assigned runs-as-root/web-78665d5c79-zxq2f to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-78665d5c79-zxq2f.18f49613a9d8c50d
    namespace: runs-as-root
    resourceVersion: "1584"
    uid: 205a54be-8263-43fd-b51a-86f743a9732c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 10
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:43Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-78665d5c79-zxq2f
    namespace: runs-as-root
    resourceVersion: "1578"
    uid: a835f928-cabf-4060-a0f3-fe12342201d6
  lastTimestamp: "2026-12-25T19:34:28Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:32:43Z"
    name: web-78665d5c79-zxq2f.18f49613d67b7253
    namespace: runs-as-root
    resourceVersion: "2586"
    uid: 15f24c97-609a-4d71-8638-59b1daae7a3f
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 10
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:43Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: web-78665d5c79-zxq2f
    namespace: runs-as-root
    resourceVersion: "1578"
    uid: a835f928-cabf-4060-a0f3-fe12342201d6
  lastTimestamp: "2026-12-25T19:34:28Z"
  message: 'Error: container has runAsNonRoot and image will run as root (pod: "web-78665d5c79-zxq2f_runs-as-root(a835f928-cabf-4060-a0f3-fe12342201d6)",
    container: app)'
  metadata:
    creationTimestamp: "2026-12-25T19:32:43Z"
    name: web-78665d5c79-zxq2f.18f49613d697fa4e
    namespace: runs-as-root
    resourceVersion: "2587"
    uid: 576d9dd0-5b3a-4f02-95bc-99feb1df33e8
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-78665d5c79
    namespace: runs-as-root
    resourceVersion: "1572"
    uid: e1704db5-8349-4957-8211-8e151226c821
  lastTimestamp: "2026-12-25T19:32:42Z"
  message: 'Created pod: web-78665d5c79-zxq2f'
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web-78665d5c79.18f49613a908279e
    namespace: runs-as-root
    resourceVersion: "1583"
    uid: 47dc60a1-2171-45ec-9d6b-5ac9f1bfb41f
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:42Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: runs-as-root
    resourceVersion: "1571"
    uid: 0f49819e-c92d-45c1-8a1f-d35a03df3a6a
  lastTimestamp: "2026-12-25T19:32:42Z"
  message: Scaled up replica set web-78665d5c79 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:42Z"
    name: web.18f49613a4da8ed3
    namespace: runs-as-root
    resourceVersion: "1575"
    uid: 632a4d5f-2ee4-48c5-9922-dbfa30cce95e
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2624"
