---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:32:50.842898Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-767bdcc4f-4jtv7
    namespace: volume-secret-missing
    resourceVersion: "1945"
    uid: c4f33d0e-62db-49bc-9323-8615687ceab8
  lastTimestamp: null
  message: Successfully assigned volume-secret-missing/web-767bdcc4f-4jtv7 to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:50Z"
    name: web-767bdcc4f-4jtv7.18f496159f8c228e
    namespace: volume-secret-missing
    resourceVersion: "1951"
    uid: a8398c0e-b4ac-4a47-b0c8-b623f1f27568
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 8
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:51Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-767bdcc4f-4jtv7
    namespace: volume-secret-missing
    resourceVersion: "1949"
    uid: c4f33d0e-62db-49bc-9323-8615687ceab8
  lastTimestamp: "2026-12-25T19:33:54Z"
  message: 'MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found'
  metadata:
    creationTimestamp: "2026-12-25T19:32:51Z"
    name: web-767bdcc4f-4jtv7.18f49615aa74c172
    namespace: volume-secret-missing
    resourceVersion: "2411"
    uid: b8c3f5d1-983a-4337-8f68-88dd9ce0ecc3
  reason: FailedMount
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:50Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-767bdcc4f
    namespace: volume-secret-missing
    resourceVersion: "1942"
    uid: 73ade795-9a42-4d76-a3bc-9064cde27049
  lastTimestamp: "2026-12-25T19:32:50Z"
  message: 'Created pod: web-767bdcc4f-4jtv7'
  metadata:
    creationTimestamp: "2026-12-25T19:32:50Z"
    name: web-767bdcc4f.18f496159c5a14a2
    namespace: volume-secret-missing
    resourceVersion: "1947"
    uid: 6869213c-f5af-41f1-ba12-e2def472276d
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:50Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: volume-secret-missing
    resourceVersion: "1941"
    uid: c1eaf448-f099-4b6b-aedd-0318d7b5c9b7
  lastTimestamp: "2026-12-25T19:32:50Z"
  message: Scaled up replica set web-767bdcc4f from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:50Z"
    name: web.18f496159902da23
    namespace: volume-secret-missing
    resourceVersion: "1943"
    uid: 301c63f9-bbb7-4155-bc73-6de1f464dc25
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2476"
