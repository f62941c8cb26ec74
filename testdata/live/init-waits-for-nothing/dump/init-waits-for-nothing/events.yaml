---
apiVersion: v1
items:
- action: Binding
  eventTime: "2026-12-25T19:32:04.038335Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: postgresql-5d8d9dcc99-x8pkr
    namespace: init-waits-for-nothing
    resourceVersion: "752"
    uid: c4b3d194-fdea-43fc-ad12-a640cb462007
  lastTimestamp: null
  message: Successfully assigned init-waits-for-nothing/postgresql-5d8d9dcc99-x8pkr
    to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:04Z"
    name: postgresql-5d8d9dcc99-x8pkr.18f4960ab9c71749
    namespace: init-waits-for-nothing
    resourceVersion: "764"
    uid: db374578-64d6-4bb5-84a1-0407a230ec59
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: postgresql-5d8d9dcc99-x8pkr
    namespace: init-waits-for-nothing
    resourceVersion: "757"
    uid: c4b3d194-fdea-43fc-ad12-a640cb462007
  lastTimestamp: "2026-12-25T19:32:07Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:32:09Z"
    name: postgresql-5d8d9dcc99-x8pkr.18f4960b74ef21aa
    namespace: init-waits-for-nothing
    resourceVersion: "851"
    uid: 90f6ed9c-5092-4c55-9581-b1ca21f9e24c
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: postgresql-5d8d9dcc99-x8pkr
    namespace: init-waits-for-nothing
    resourceVersion: "757"
    uid: c4b3d194-fdea-43fc-ad12-a640cb462007
  lastTimestamp: "2026-12-25T19:32:07Z"
  message: 'Created container: app'
  metadata:
    creationTimestamp: "2026-12-25T19:32:10Z"
    name: postgresql-5d8d9dcc99-x8pkr.18f4960b79661f11
    namespace: init-waits-for-nothing
    resourceVersion: "855"
    uid: c93404c0-6b58-48a1-8491-5feef8c5cff5
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: postgresql-5d8d9dcc99-x8pkr
    namespace: init-waits-for-nothing
    resourceVersion: "757"
    uid: c4b3d194-fdea-43fc-ad12-a640cb462007
  lastTimestamp: "2026-12-25T19:32:07Z"
  message: Started container app
  metadata:
    creationTimestamp: "2026-12-25T19:32:10Z"
    name: postgresql-5d8d9dcc99-x8pkr.18f4960b98ae1f9c
    namespace: init-waits-for-nothing
    resourceVersion: "857"
    uid: edea8eb7-e9b1-43eb-a8b1-78735a953b01
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:03Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: postgresql-5d8d9dcc99
    namespace: init-waits-for-nothing
    resourceVersion: "750"
    uid: 20b9bfb3-c78b-44b1-a9d4-8176361822b9
  lastTimestamp: "2026-12-25T19:32:03Z"
  message: 'Created pod: postgresql-5d8d9dcc99-x8pkr'
  metadata:
    creationTimestamp: "2026-12-25T19:32:03Z"
    name: postgresql-5d8d9dcc99.18f4960aa5a911fe
    namespace: init-waits-for-nothing
    resourceVersion: "760"
    uid: c125635c-72ae-4d68-8c87-38e46ba45aa1
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:03Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: postgresql
    namespace: init-waits-for-nothing
    resourceVersion: "747"
    uid: 2e15b53b-043a-48df-8327-62e3728e06b8
  lastTimestamp: "2026-12-25T19:32:03Z"
  message: Scaled up replica set postgresql-5d8d9dcc99 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:03Z"
    name: postgresql.18f4960a9f6deed7
    namespace: init-waits-for-nothing
    resourceVersion: "756"
    uid: 86b9b712-1379-403b-b987-67e0d388bace
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
- action: Binding
  eventTime: "2026-12-25T19:32:03.078801Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web-786c49d96-wnhqh
    namespace: init-waits-for-nothing
    resourceVersion: "729"
    uid: 87ad91fc-04c5-4007-857e-61f52d7006a5
  lastTimestamp: null
  message: Successfully assigned init-waits-for-nothing/web-786c49d96-wnhqh to node-1
  metadata:
    creationTimestamp: "2026-12-25T19:32:03Z"
    name: web-786c49d96-wnhqh.18f4960a8095ca32
    namespace: init-waits-for-nothing
    resourceVersion: "745"
    uid: 039c4f76-c6de-41dc-97ba-5a92bd90ccdc
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-node-1
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:05Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{wait}
    kind: Pod
    name: web-786c49d96-wnhqh
    namespace: init-waits-for-nothing
    resourceVersion: "736"
    uid: 87ad91fc-04c5-4007-857e-61f52d7006a5
  lastTimestamp: "2026-12-25T19:32:05Z"
  message: Container image "example.test/toolbox:1" already present on machine
  metadata:
    creationTimestamp: "2026-12-25T19:32:07Z"
    name: web-786c49d96-wnhqh.18f4960b11b4d3e7
    namespace: init-waits-for-nothing
    resourceVersion: "809"
    uid: 346a83e3-869b-4d41-a5df-da6ba2b95503
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:05Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{wait}
    kind: Pod
    name: web-786c49d96-wnhqh
    namespace: init-waits-for-nothing
    resourceVersion: "736"
    uid: 87ad91fc-04c5-4007-857e-61f52d7006a5
  lastTimestamp: "2026-12-25T19:32:05Z"
  message: 'Created container: wait'
  metadata:
    creationTimestamp: "2026-12-25T19:32:08Z"
    name: web-786c49d96-wnhqh.18f4960b1aafb175
    namespace: init-waits-for-nothing
    resourceVersion: "818"
    uid: 83e3864a-8b03-4a9b-8bc6-2c9097f76695
  reason: Created
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:06Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{wait}
    kind: Pod
    name: web-786c49d96-wnhqh
    namespace: init-waits-for-nothing
    resourceVersion: "736"
    uid: 87ad91fc-04c5-4007-857e-61f52d7006a5
  lastTimestamp: "2026-12-25T19:32:06Z"
  message: Started container wait
  metadata:
    creationTimestamp: "2026-12-25T19:32:09Z"
    name: web-786c49d96-wnhqh.18f4960b506ade67
    namespace: init-waits-for-nothing
    resourceVersion: "848"
    uid: dffc7517-dbf0-4c8b-93cb-51620c316c5c
  reason: Started
  reportingComponent: kubelet
  reportingInstance: node-1
  source:
    component: kubelet
    host: node-1
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:02Z"
  involvedObject:
    apiVersion: apps/v1
    kind: ReplicaSet
    name: web-786c49d96
    namespace: init-waits-for-nothing
    resourceVersion: "718"
    uid: 033981a4-b99d-431b-b43a-03257aba1150
  lastTimestamp: "2026-12-25T19:32:02Z"
  message: 'Created pod: web-786c49d96-wnhqh'
  metadata:
    creationTimestamp: "2026-12-25T19:32:03Z"
    name: web-786c49d96.18f4960a746fdd3a
    namespace: init-waits-for-nothing
    resourceVersion: "741"
    uid: ca8f1d40-d26b-475e-922b-28c7ddc6017c
  reason: SuccessfulCreate
  reportingComponent: replicaset-controller
  reportingInstance: ""
  source:
    component: replicaset-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T19:32:02Z"
  involvedObject:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: init-waits-for-nothing
    resourceVersion: "715"
    uid: 571505ad-3ad3-4719-9ae3-42102f1a5117
  lastTimestamp: "2026-12-25T19:32:02Z"
  message: Scaled up replica set web-786c49d96 from 0 to 1
  metadata:
    creationTimestamp: "2026-12-25T19:32:02Z"
    name: web.18f4960a5b23cf53
    namespace: init-waits-for-nothing
    resourceVersion: "721"
    uid: 9c8202f1-11cd-44a6-91fd-291bc4c79bb0
  reason: ScalingReplicaSet
  reportingComponent: deployment-controller
  reportingInstance: ""
  source:
    component: deployment-controller
  type: Normal
kind: EventList
metadata:
  resourceVersion: "2232"
