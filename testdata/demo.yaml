apiVersion: v1
items:
- apiVersion: v1
  data:
    format: "1"
    record: '{"kubeVersion":"1.34","time":"2026-12-25T11:20:30.095110051Z","read":[{"kind":"Endpoints"},{"kind":"Event"},{"kind":"Node"},{"kind":"PersistentVolumeClaim"},{"kind":"Pod"},{"kind":"ReplicationController"},{"kind":"Service"},{"group":"agent.k8s.elastic.co","kind":"Agent","unserved":true},{"group":"apm.k8s.elastic.co","kind":"ApmServer","unserved":true},{"group":"apps","kind":"DaemonSet"},{"group":"apps","kind":"Deployment"},{"group":"apps","kind":"ReplicaSet"},{"group":"apps","kind":"StatefulSet"},{"group":"autoops.k8s.elastic.co","kind":"AutoOpsAgentPolicy","unserved":true},{"group":"batch","kind":"CronJob"},{"group":"batch","kind":"Job"},{"group":"beat.k8s.elastic.co","kind":"Beat","unserved":true},{"group":"discovery.k8s.io","kind":"EndpointSlice"},{"group":"elasticsearch.k8s.elastic.co","kind":"Elasticsearch"},{"group":"enterprisesearch.k8s.elastic.co","kind":"EnterpriseSearch","unserved":true},{"group":"gateway.networking.k8s.io","kind":"GRPCRoute","unserved":true},{"group":"gateway.networking.k8s.io","kind":"HTTPRoute","unserved":true},{"group":"gateway.networking.k8s.io","kind":"TCPRoute","unserved":true},{"group":"gateway.networking.k8s.io","kind":"TLSRoute","unserved":true},{"group":"gateway.networking.k8s.io","kind":"UDPRoute","unserved":true},{"group":"kibana.k8s.elastic.co","kind":"Kibana"},{"group":"logstash.k8s.elastic.co","kind":"Logstash","unserved":true},{"group":"maps.k8s.elastic.co","kind":"ElasticMapsServer","unserved":true},{"group":"networking.k8s.io","kind":"Ingress"},{"group":"networking.k8s.io","kind":"NetworkPolicy"},{"group":"packageregistry.k8s.elastic.co","kind":"PackageRegistry","unserved":true}]}'
  kind: ConfigMap
  metadata:
    name: es-services-snapshot
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-25T11:20:22Z"
    generation: 1
    name: cache
    namespace: shop
    resourceVersion: "254"
    uid: 9439b1fd-2f19-4bdf-bf38-16bd975f1f74
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: cache
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: cache
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 2
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-25T11:20:22Z"
    generation: 1
    name: web
    namespace: shop
    resourceVersion: "253"
    uid: 0999e1d4-9fe3-4318-a442-ccf13eb0ab41
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 2
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generation: 1
    labels:
      common.k8s.elastic.co/template-hash: "2829221760"
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
    name: logs-kb
    namespace: upgrade
    ownerReferences:
    - apiVersion: kibana.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Kibana
      name: logs
      uid: d3e25051-ba05-4472-9bec-703d75d265f2
    resourceVersion: "325"
    uid: c684c1d3-9aab-4dee-8961-ae1ffe91632d
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        common.k8s.elastic.co/type: kibana
        kibana.k8s.elastic.co/name: logs
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: kibana
          eck.k8s.elastic.co/watched: "true"
          kibana.k8s.elastic.co/name: logs
          kibana.k8s.elastic.co/version: 8.9.2
      spec:
        containers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: kibana
          ports:
          - containerPort: 5601
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /login
              port: 5601
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        initContainers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: elastic-internal-init
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: elasticsearch.k8s.elastic.co/v1
  kind: Elasticsearch
  metadata:
    creationTimestamp: "2026-12-25T11:20:24Z"
    generation: 1
    name: logs
    namespace: upgrade
    resourceVersion: "262"
    uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
  spec:
    nodeSets:
    - config:
        node.roles:
        - master
      count: 3
      name: master
    - config:
        node.roles:
        - data_hot
        - data_content
      count: 2
      name: hot
    - config:
        node.roles:
        - ingest
      count: 1
      name: ingest
    version: 8.10.4
  status:
    health: unknown
    inProgressOperations:
      downscale:
        lastUpdatedTime: "2026-12-25T09:05:54Z"
      upgrade:
        lastUpdatedTime: "2026-12-25T09:05:54Z"
      upscale:
        lastUpdatedTime: "2026-12-25T09:05:54Z"
    observedGeneration: 2
    phase: ApplyingChanges
    version: 8.9.2
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 192.0.2.1
    conditions:
      ready: true
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    generation: 1
    labels:
      kubernetes.io/service-name: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "200"
    uid: 91af4001-9295-46d0-8c14-5b8c0101171b
  ports:
  - name: https
    port: 43899
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:22Z"
    creationTimestamp: "2026-12-25T11:20:22Z"
    generateName: web-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: web
    name: web-g6npw
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: web
      uid: bb0f7bb9-239d-4459-a59d-9884bc04b4c2
    resourceVersion: "219"
    uid: 5fcbb1a5-e040-47c2-b767-c2ae1d11462a
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-hot-0
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    zone: zone-b
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-hot-1
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-hot-
    generation: 1
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-hot
      service.kubernetes.io/headless: ""
    name: logs-es-hot-v2nt7
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-hot
      uid: 683758fc-f526-415d-830d-8042ffa5d231
    resourceVersion: "316"
    uid: a9f036ac-4421-4f03-9476-e3b069e4c404
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    zone: zone-a
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 892caf64-de9f-4b66-adab-487d6fa42288
    zone: zone-a
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    zone: zone-a
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    zone: zone-b
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    zone: zone-b
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-http-
    generation: 1
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-http
    name: logs-es-http-6v297
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-http
      uid: de5b58de-ee08-449c-aee7-b4e48fc21024
    resourceVersion: "328"
    uid: 703eafa3-46b3-421b-ba1a-9820db32ce1d
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-ingest-0
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 892caf64-de9f-4b66-adab-487d6fa42288
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-ingest-
    generation: 1
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-ingest
      service.kubernetes.io/headless: ""
    name: logs-es-ingest-b52kf
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-ingest
      uid: 2f9ee90a-4e95-4145-bca4-433742402bcf
    resourceVersion: "329"
    uid: 586e775b-7856-4a97-8712-735178a4e330
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    zone: zone-b
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 892caf64-de9f-4b66-adab-487d6fa42288
    zone: zone-a
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    zone: zone-a
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    zone: zone-a
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    zone: zone-b
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-internal-http-
    generation: 1
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-internal-http
    name: logs-es-internal-http-hmm8z
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-internal-http
      uid: cc9d2b32-8aba-4a84-9103-8605ca780375
    resourceVersion: "334"
    uid: 9f3d894e-4740-4d8f-86c4-7831122d4226
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-master-0
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-master-1
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    zone: zone-a
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    hostname: logs-es-master-2
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    zone: zone-b
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-master
      service.kubernetes.io/headless: ""
    name: logs-es-master-fqngf
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-master
      uid: 639d1ee4-182d-4b2c-a826-583d9cf436c7
    resourceVersion: "338"
    uid: 04f28b76-765d-4bd1-ac99-e85f9a5f94d9
  ports:
  - name: https
    port: 9200
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.46
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-2
      namespace: upgrade
      uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    zone: zone-b
  - addresses:
    - 10.244.0.44
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-master-0
      namespace: upgrade
      uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    zone: zone-b
  - addresses:
    - 10.244.0.37
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-ingest-0
      namespace: upgrade
      uid: 892caf64-de9f-4b66-adab-487d6fa42288
    zone: zone-a
  - addresses:
    - 10.244.0.36
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-es-hot-0
      namespace: upgrade
      uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    zone: zone-b
  - addresses:
    - 10.244.0.45
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-master-1
      namespace: upgrade
      uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    zone: zone-a
  - addresses:
    - 10.244.0.52
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-a
    targetRef:
      kind: Pod
      name: logs-es-hot-1
      namespace: upgrade
      uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    zone: zone-a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-transport-
    generation: 1
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: logs-es-transport
      service.kubernetes.io/headless: ""
    name: logs-es-transport-mb272
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-es-transport
      uid: c0478fdf-a123-474d-a91a-a1b35d3bde76
    resourceVersion: "340"
    uid: 4a3f3423-21df-48d8-8313-fc6be4cae61b
  ports:
  - name: tls-transport
    port: 9300
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.47
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node-b
    targetRef:
      kind: Pod
      name: logs-kb-75bc85c74d-mwwqk
      namespace: upgrade
      uid: 9f973f44-ea34-4c43-b626-2fb59a1073b3
    zone: zone-b
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-kb-http-
    generation: 1
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kibana.k8s.elastic.co/name: logs
      kubernetes.io/service-name: logs-kb-http
    name: logs-kb-http-s5m2j
    namespace: upgrade
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: logs-kb-http
      uid: 74723cbd-34af-4132-bb50-f046e527369f
    resourceVersion: "345"
    uid: 9c98d59c-0e7c-411a-992c-8fcf17cda686
  ports:
  - name: https
    port: 5601
    protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    labels:
      endpointslice.kubernetes.io/skip-mirror: "true"
    name: kubernetes
    namespace: default
    resourceVersion: "199"
    uid: 5cb91626-3a18-427e-b6aa-a51428097a4a
  subsets:
  - addresses:
    - ip: 192.0.2.1
    ports:
    - name: https
      port: 43899
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:22Z"
    creationTimestamp: "2026-12-25T11:20:22Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: web
    namespace: shop
    resourceVersion: "221"
    uid: 1ef59ee9-bba3-4a61-9262-451f3922b1e8
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-hot
    namespace: upgrade
    resourceVersion: "317"
    uid: 96a926e6-b2de-4f64-80cb-8992273949f3
  subsets:
  - addresses:
    - hostname: logs-es-hot-0
      ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    - hostname: logs-es-hot-1
      ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: logs-es-http
    namespace: upgrade
    resourceVersion: "326"
    uid: d0dd0263-abd2-496f-8b38-1f587d56577e
  subsets:
  - addresses:
    - ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    - ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 892caf64-de9f-4b66-adab-487d6fa42288
    - ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    - ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    - ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    - ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-ingest
    namespace: upgrade
    resourceVersion: "330"
    uid: 41e74ad9-2bd4-4e68-8e7e-40679cb3de92
  subsets:
  - addresses:
    - hostname: logs-es-ingest-0
      ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 892caf64-de9f-4b66-adab-487d6fa42288
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: logs-es-internal-http
    namespace: upgrade
    resourceVersion: "335"
    uid: 17e4f0bf-387d-4b06-886d-3a0fe6af9e61
  subsets:
  - addresses:
    - ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    - ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 892caf64-de9f-4b66-adab-487d6fa42288
    - ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    - ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    - ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    - ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-master
    namespace: upgrade
    resourceVersion: "337"
    uid: bb913ba7-013d-4998-ba87-4503355d350a
  subsets:
  - addresses:
    - hostname: logs-es-master-0
      ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    - hostname: logs-es-master-1
      ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    - hostname: logs-es-master-2
      ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    ports:
    - name: https
      port: 9200
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: logs-es-transport
    namespace: upgrade
    resourceVersion: "341"
    uid: 01324bd1-45fb-45a4-9802-1c0ef2ae974c
  subsets:
  - addresses:
    - ip: 10.244.0.36
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-hot-0
        namespace: upgrade
        uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
    - ip: 10.244.0.37
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-ingest-0
        namespace: upgrade
        uid: 892caf64-de9f-4b66-adab-487d6fa42288
    - ip: 10.244.0.44
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-0
        namespace: upgrade
        uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
    - ip: 10.244.0.45
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-master-1
        namespace: upgrade
        uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
    - ip: 10.244.0.46
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-es-master-2
        namespace: upgrade
        uid: 85cd7a75-ef7c-4889-957c-2224999355ca
    - ip: 10.244.0.52
      nodeName: node-a
      targetRef:
        kind: Pod
        name: logs-es-hot-1
        namespace: upgrade
        uid: 946a154c-bfe8-4511-ad10-f3364aca731e
    ports:
    - name: tls-transport
      port: 9300
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-12-25T11:20:27Z"
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      endpoints.kubernetes.io/managed-by: endpoint-controller
      kibana.k8s.elastic.co/name: logs
    name: logs-kb-http
    namespace: upgrade
    resourceVersion: "344"
    uid: c9da9265-116c-4e65-be4f-fb3f6316e945
  subsets:
  - addresses:
    - ip: 10.244.0.47
      nodeName: node-b
      targetRef:
        kind: Pod
        name: logs-kb-75bc85c74d-mwwqk
        namespace: upgrade
        uid: 9f973f44-ea34-4c43-b626-2fb59a1073b3
    ports:
    - name: https
      port: 5601
      protocol: TCP
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T11:20:26Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: elasticsearch-data-logs-es-hot-0
    namespace: upgrade
    resourceVersion: "269"
    uid: 0e0e2550-04e8-4167-8f7f-cd871674c06d
  kind: Event
  lastTimestamp: "2026-12-25T11:20:26Z"
  message: Bound claim has lost its PersistentVolume. Data on the volume is lost!
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    name: elasticsearch-data-logs-es-hot-0.18f47b36e303ff0b
    namespace: upgrade
    resourceVersion: "272"
    uid: 511ad0d9-bf34-44ae-aef3-7d4f80a3ade6
  reason: ClaimLost
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T11:20:26Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: elasticsearch-data-logs-es-hot-1
    namespace: upgrade
    resourceVersion: "271"
    uid: 3fcc1e92-93b0-402e-b251-80eb9729c660
  kind: Event
  lastTimestamp: "2026-12-25T11:20:26Z"
  message: Bound claim has lost its PersistentVolume. Data on the volume is lost!
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    name: elasticsearch-data-logs-es-hot-1.18f47b36e35f1860
    namespace: upgrade
    resourceVersion: "273"
    uid: 61a95a9e-9ebf-46f8-9d9e-78983578b5aa
  reason: ClaimLost
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T11:20:26Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: elasticsearch-data-logs-es-ingest-0
    namespace: upgrade
    resourceVersion: "275"
    uid: f444cdff-3dc3-4cc8-8c4f-106ceaf530fb
  kind: Event
  lastTimestamp: "2026-12-25T11:20:26Z"
  message: Bound claim has lost its PersistentVolume. Data on the volume is lost!
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    name: elasticsearch-data-logs-es-ingest-0.18f47b36e3c059be
    namespace: upgrade
    resourceVersion: "276"
    uid: bdcfeec1-bcd3-4fc0-b713-4f4cb8b0d808
  reason: ClaimLost
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T11:20:26Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: elasticsearch-data-logs-es-master-0
    namespace: upgrade
    resourceVersion: "278"
    uid: 12d80b6d-8caa-48e5-9367-32953888c90c
  kind: Event
  lastTimestamp: "2026-12-25T11:20:26Z"
  message: Bound claim has lost its PersistentVolume. Data on the volume is lost!
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    name: elasticsearch-data-logs-es-master-0.18f47b36e42e6c7c
    namespace: upgrade
    resourceVersion: "280"
    uid: 87b232f4-6cb5-461d-a790-c7c0bbed8b58
  reason: ClaimLost
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T11:20:26Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: elasticsearch-data-logs-es-master-1
    namespace: upgrade
    resourceVersion: "281"
    uid: 93f2a719-e53a-46f0-b7b5-e3ff9aa1bf35
  kind: Event
  lastTimestamp: "2026-12-25T11:20:26Z"
  message: Bound claim has lost its PersistentVolume. Data on the volume is lost!
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    name: elasticsearch-data-logs-es-master-1.18f47b36e47de62a
    namespace: upgrade
    resourceVersion: "282"
    uid: 9bf836de-92f3-40c4-9fed-42a2142f3125
  reason: ClaimLost
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T11:20:26Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: elasticsearch-data-logs-es-master-2
    namespace: upgrade
    resourceVersion: "284"
    uid: 4fc89d0c-0639-4141-bfdd-5b1f040217df
  kind: Event
  lastTimestamp: "2026-12-25T11:20:26Z"
  message: Bound claim has lost its PersistentVolume. Data on the volume is lost!
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    name: elasticsearch-data-logs-es-master-2.18f47b36e4e7dd69
    namespace: upgrade
    resourceVersion: "285"
    uid: 627411bc-652e-4d93-900d-8b57b29578bf
  reason: ClaimLost
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Warning
- apiVersion: kibana.k8s.elastic.co/v1
  kind: Kibana
  metadata:
    annotations:
      association.k8s.elastic.co/es-conf: '{"url":"https://logs-es-http.upgrade.svc:9200","version":"8.9.2"}'
    creationTimestamp: "2026-12-25T11:20:26Z"
    generation: 1
    name: logs
    namespace: upgrade
    resourceVersion: "267"
    uid: d3e25051-ba05-4472-9bec-703d75d265f2
  spec:
    count: 1
    elasticsearchRef:
      name: logs
    version: 8.10.4
  status:
    health: green
    observedGeneration: 2
    version: 8.9.2
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    labels:
      kubernetes.io/hostname: node-a
      topology.kubernetes.io/zone: zone-a
    name: node-a
    resourceVersion: "230"
    uid: fed2551c-c500-4436-840d-f48b459caffa
  spec: {}
  status:
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    labels:
      kubernetes.io/hostname: node-b
      topology.kubernetes.io/zone: zone-b
    name: node-b
    resourceVersion: "231"
    uid: e884f22e-e9f0-4f62-81c4-f08238e6282a
  spec: {}
  status:
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    labels:
      kubernetes.io/hostname: node-lost
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-a
    name: node-lost
    resourceVersion: "203"
    uid: cc58d59b-4236-4caf-bb1e-68867a9fcb22
  spec:
    unschedulable: true
  status:
    conditions:
    - lastHeartbeatTime: "2026-12-25T09:01:37Z"
      lastTransitionTime: "2026-12-25T09:01:37Z"
      message: Kubelet stopped posting node status.
      reason: NodeStatusUnknown
      status: Unknown
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: elasticsearch-data-logs-es-hot-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "269"
    uid: 0e0e2550-04e8-4167-8f7f-cd871674c06d
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
    volumeName: pvc-a6dbcb7f-74c4-45b3-b0c1-f91e05b7d178
  status:
    phase: Lost
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: elasticsearch-data-logs-es-hot-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "271"
    uid: 3fcc1e92-93b0-402e-b251-80eb9729c660
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
    volumeName: pvc-89a25d8c-44c6-48fb-927a-599d48e39055
  status:
    phase: Lost
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    name: elasticsearch-data-logs-es-ingest-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "275"
    uid: f444cdff-3dc3-4cc8-8c4f-106ceaf530fb
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
    volumeName: pvc-3fec3fde-b2b2-47ab-972b-f915e1135dcd
  status:
    phase: Lost
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: elasticsearch-data-logs-es-master-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "278"
    uid: 12d80b6d-8caa-48e5-9367-32953888c90c
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
    volumeName: pvc-3345dd59-dc46-45c7-8386-46dbc6ef44de
  status:
    phase: Lost
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: elasticsearch-data-logs-es-master-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "281"
    uid: 93f2a719-e53a-46f0-b7b5-e3ff9aa1bf35
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
    volumeName: pvc-416717ce-0326-4db1-b4b3-d67cd81c7c53
  status:
    phase: Lost
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: elasticsearch-data-logs-es-master-2
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "284"
    uid: 4fc89d0c-0639-4141-bfdd-5b1f040217df
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
    volumeName: pvc-1e5ff04f-e4e5-479a-9a89-66bc31925398
  status:
    phase: Lost
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    generateName: cache-85555f8fc4-
    generation: 1
    labels:
      app: cache
      pod-template-hash: 85555f8fc4
    name: cache-85555f8fc4-7q6hg
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: cache-85555f8fc4
      uid: ea2c54d2-5a9e-45d4-b930-bf9b1f6e1aa7
    resourceVersion: "233"
    uid: 898050df-1f73-43cb-a981-99ff09a919e2
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.18
    podIPs:
    - ip: 10.244.0.18
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    generateName: cache-85555f8fc4-
    generation: 1
    labels:
      app: cache
      pod-template-hash: 85555f8fc4
    name: cache-85555f8fc4-lpl76
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: cache-85555f8fc4
      uid: ea2c54d2-5a9e-45d4-b930-bf9b1f6e1aa7
    resourceVersion: "240"
    uid: e4d0d8aa-8f7e-4c44-8811-460af44fb8a2
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.19
    podIPs:
    - ip: 10.244.0.19
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    generateName: web-655db864b-
    generation: 1
    labels:
      app: web
      pod-template-hash: 655db864b
    name: web-655db864b-df4pt
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-655db864b
      uid: 8ee347fe-3f78-4693-963d-8362055ed2a1
    resourceVersion: "232"
    uid: 882e2410-2adb-4f00-bb8c-47c0baafde29
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.20
    podIPs:
    - ip: 10.244.0.20
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    generateName: web-655db864b-
    generation: 1
    labels:
      app: web
      pod-template-hash: 655db864b
    name: web-655db864b-vsnrx
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-655db864b
      uid: 8ee347fe-3f78-4693-963d-8362055ed2a1
    resourceVersion: "239"
    uid: e10e0e92-ce6e-47e4-b82c-e2084706bfbc
  spec:
    containers:
    - image: registry.example/app:1.4.2
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T08:56:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.21
    podIPs:
    - ip: 10.244.0.21
    startTime: "2026-12-25T08:56:17Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    generateName: logs-es-hot-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "0"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-hot-67c87c8db6
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "true"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "true"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "false"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-hot-0
    name: logs-es-hot-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-hot
      uid: 96adcb33-dc64-4e15-897b-458305b4cb2a
    resourceVersion: "305"
    uid: d8d21a84-1fa6-4ff0-ba2c-1e61bbc6f258
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:04Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.36
    podIPs:
    - ip: 10.244.0.36
    startTime: "2026-12-25T09:00:24Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    generateName: logs-es-hot-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "1"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-hot-54f69f9f48
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "true"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "true"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "false"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
      elasticsearch.k8s.elastic.co/version: 8.10.4
      statefulset.kubernetes.io/pod-name: logs-es-hot-1
    name: logs-es-hot-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-hot
      uid: 96adcb33-dc64-4e15-897b-458305b4cb2a
    resourceVersion: "308"
    uid: 946a154c-bfe8-4511-ad10-f3364aca731e
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:02:12Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.52
    podIPs:
    - ip: 10.244.0.52
    startTime: "2026-12-25T09:01:32Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:26Z"
    generateName: logs-es-ingest-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "0"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-ingest-7ccff48d88
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "true"
      elasticsearch.k8s.elastic.co/node-master: "false"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-ingest-0
    name: logs-es-ingest-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-ingest
      uid: e86ed9c0-a291-458b-bf62-c648afa39392
    resourceVersion: "307"
    uid: 892caf64-de9f-4b66-adab-487d6fa42288
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:04Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.37
    podIPs:
    - ip: 10.244.0.37
    startTime: "2026-12-25T09:00:24Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "0"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-master-8dfdf6fbd
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "true"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-master-0
    name: logs-es-master-0
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-master
      uid: 61888bb2-98cf-429d-b573-15194872e2d7
    resourceVersion: "311"
    uid: 3c227a4a-0fc4-4a9a-b0dc-a7af81e05730
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.44
    podIPs:
    - ip: 10.244.0.44
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "1"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-master-8dfdf6fbd
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "true"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-master-1
    name: logs-es-master-1
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-master
      uid: 61888bb2-98cf-429d-b573-15194872e2d7
    resourceVersion: "315"
    uid: 2b9c744c-5d4c-4109-b142-c445304b45ad
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-a
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.45
    podIPs:
    - ip: 10.244.0.45
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-es-master-
    generation: 1
    labels:
      apps.kubernetes.io/pod-index: "2"
      common.k8s.elastic.co/type: elasticsearch
      controller-revision-hash: logs-es-master-8dfdf6fbd
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/http-scheme: https
      elasticsearch.k8s.elastic.co/node-data: "false"
      elasticsearch.k8s.elastic.co/node-data_cold: "false"
      elasticsearch.k8s.elastic.co/node-data_content: "false"
      elasticsearch.k8s.elastic.co/node-data_frozen: "false"
      elasticsearch.k8s.elastic.co/node-data_hot: "false"
      elasticsearch.k8s.elastic.co/node-data_warm: "false"
      elasticsearch.k8s.elastic.co/node-ingest: "false"
      elasticsearch.k8s.elastic.co/node-master: "true"
      elasticsearch.k8s.elastic.co/node-ml: "false"
      elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
      elasticsearch.k8s.elastic.co/node-transform: "false"
      elasticsearch.k8s.elastic.co/node-voting_only: "false"
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
      elasticsearch.k8s.elastic.co/version: 8.9.2
      statefulset.kubernetes.io/pod-name: logs-es-master-2
    name: logs-es-master-2
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: logs-es-master
      uid: 61888bb2-98cf-429d-b573-15194872e2d7
    resourceVersion: "323"
    uid: 85cd7a75-ef7c-4889-957c-2224999355ca
  spec:
    containers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elasticsearch
      ports:
      - containerPort: 9200
        name: https
        protocol: TCP
      - containerPort: 9300
        name: transport
        protocol: TCP
      readinessProbe:
        exec: {}
        failureThreshold: 3
        initialDelaySeconds: 10
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-init-filesystem
      resources: {}
    - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
      name: elastic-internal-suspend
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.46
    podIPs:
    - ip: 10.244.0.46
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generateName: logs-kb-75bc85c74d-
    generation: 1
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
      kibana.k8s.elastic.co/version: 8.9.2
      pod-template-hash: 75bc85c74d
    name: logs-kb-75bc85c74d-mwwqk
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: logs-kb-75bc85c74d
      uid: bad7f789-4e28-4099-af91-b5b68414504a
    resourceVersion: "302"
    uid: 9f973f44-ea34-4c43-b626-2fb59a1073b3
  spec:
    containers:
    - image: docker.elastic.co/kibana/kibana:8.9.2
      name: kibana
      ports:
      - containerPort: 5601
        name: https
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /login
          port: 5601
          scheme: HTTPS
        initialDelaySeconds: 10
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
    initContainers:
    - image: docker.elastic.co/kibana/kibana:8.9.2
      name: elastic-internal-init
      resources: {}
    nodeName: node-b
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T09:01:07Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.47
    podIPs:
    - ip: 10.244.0.47
    startTime: "2026-12-25T09:00:27Z"
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    creationTimestamp: "2026-12-25T11:20:22Z"
    generation: 1
    labels:
      app: cache
      pod-template-hash: 85555f8fc4
    name: cache-85555f8fc4
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: cache
      uid: 9439b1fd-2f19-4bdf-bf38-16bd975f1f74
    resourceVersion: "252"
    uid: ea2c54d2-5a9e-45d4-b930-bf9b1f6e1aa7
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: cache
        pod-template-hash: 85555f8fc4
    template:
      metadata:
        labels:
          app: cache
          pod-template-hash: 85555f8fc4
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 2
    fullyLabeledReplicas: 2
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    creationTimestamp: "2026-12-25T11:20:22Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 655db864b
    name: web-655db864b
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 0999e1d4-9fe3-4318-a442-ccf13eb0ab41
    resourceVersion: "251"
    uid: 8ee347fe-3f78-4693-963d-8362055ed2a1
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
        pod-template-hash: 655db864b
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 655db864b
      spec:
        containers:
        - image: registry.example/app:1.4.2
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 2
    fullyLabeledReplicas: 2
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generation: 1
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
      kibana.k8s.elastic.co/version: 8.9.2
      pod-template-hash: 75bc85c74d
    name: logs-kb-75bc85c74d
    namespace: upgrade
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: logs-kb
      uid: c684c1d3-9aab-4dee-8961-ae1ffe91632d
    resourceVersion: "318"
    uid: bad7f789-4e28-4099-af91-b5b68414504a
  spec:
    replicas: 1
    selector:
      matchLabels:
        common.k8s.elastic.co/type: kibana
        kibana.k8s.elastic.co/name: logs
        pod-template-hash: 75bc85c74d
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: kibana
          eck.k8s.elastic.co/watched: "true"
          kibana.k8s.elastic.co/name: logs
          kibana.k8s.elastic.co/version: 8.9.2
          pod-template-hash: 75bc85c74d
      spec:
        containers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: kibana
          ports:
          - containerPort: 5601
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /login
              port: 5601
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        initContainers:
        - image: docker.elastic.co/kibana/kibana:8.9.2
          name: elastic-internal-init
          resources: {}
        restartPolicy: Always
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:21Z"
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "197"
    uid: d7dd1f44-5829-40c6-bfcd-e783bf094506
  spec:
    clusterIP: 10.96.0.1
    clusterIPs:
    - 10.96.0.1
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 43899
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:22Z"
    name: web
    namespace: shop
    resourceVersion: "218"
    uid: bb0f7bb9-239d-4459-a59d-9884bc04b4c2
  spec:
    clusterIP: 10.96.147.46
    clusterIPs:
    - 10.96.147.46
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      name: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: logs-es-hot
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "313"
    uid: 683758fc-f526-415d-830d-8042ffa5d231
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
    name: logs-es-http
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "322"
    uid: de5b58de-ee08-449c-aee7-b4e48fc21024
  spec:
    clusterIP: 10.96.189.226
    clusterIPs:
    - 10.96.189.226
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    name: logs-es-ingest
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "327"
    uid: 2f9ee90a-4e95-4145-bca4-433742402bcf
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
    name: logs-es-internal-http
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "333"
    uid: cc9d2b32-8aba-4a84-9103-8605ca780375
  spec:
    clusterIP: 10.96.222.239
    clusterIPs:
    - 10.96.222.239
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: logs-es-master
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "336"
    uid: 639d1ee4-182d-4b2c-a826-583d9cf436c7
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 9200
      protocol: TCP
      targetPort: 9200
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
    name: logs-es-transport
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "339"
    uid: c0478fdf-a123-474d-a91a-a1b35d3bde76
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: tls-transport
      port: 9300
      protocol: TCP
      targetPort: 9300
    publishNotReadyAddresses: true
    selector:
      common.k8s.elastic.co/type: elasticsearch
      elasticsearch.k8s.elastic.co/cluster-name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    labels:
      common.k8s.elastic.co/type: kibana
      eck.k8s.elastic.co/watched: "true"
      kibana.k8s.elastic.co/name: logs
    name: logs-kb-http
    namespace: upgrade
    ownerReferences:
    - apiVersion: kibana.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Kibana
      name: logs
      uid: d3e25051-ba05-4472-9bec-703d75d265f2
    resourceVersion: "343"
    uid: 74723cbd-34af-4132-bb50-f046e527369f
  spec:
    clusterIP: 10.96.84.147
    clusterIPs:
    - 10.96.84.147
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 5601
      protocol: TCP
      targetPort: 5601
    selector:
      common.k8s.elastic.co/type: kibana
      kibana.k8s.elastic.co/name: logs
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generation: 1
    labels:
      common.k8s.elastic.co/template-hash: "401149473"
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    name: logs-es-hot
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "319"
    uid: 96adcb33-dc64-4e15-897b-458305b4cb2a
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: Parallel
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        common.k8s.elastic.co/type: elasticsearch
        elasticsearch.k8s.elastic.co/cluster-name: logs
        elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
    serviceName: logs-es-hot
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: elasticsearch
          eck.k8s.elastic.co/watched: "true"
          elasticsearch.k8s.elastic.co/cluster-name: logs
          elasticsearch.k8s.elastic.co/http-scheme: https
          elasticsearch.k8s.elastic.co/node-data: "false"
          elasticsearch.k8s.elastic.co/node-data_cold: "false"
          elasticsearch.k8s.elastic.co/node-data_content: "true"
          elasticsearch.k8s.elastic.co/node-data_frozen: "false"
          elasticsearch.k8s.elastic.co/node-data_hot: "true"
          elasticsearch.k8s.elastic.co/node-data_warm: "false"
          elasticsearch.k8s.elastic.co/node-ingest: "false"
          elasticsearch.k8s.elastic.co/node-master: "false"
          elasticsearch.k8s.elastic.co/node-ml: "false"
          elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
          elasticsearch.k8s.elastic.co/node-transform: "false"
          elasticsearch.k8s.elastic.co/node-voting_only: "false"
          elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot
          elasticsearch.k8s.elastic.co/version: 8.10.4
      spec:
        containers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elasticsearch
          ports:
          - containerPort: 9200
            name: https
            protocol: TCP
          - containerPort: 9300
            name: transport
            protocol: TCP
          readinessProbe:
            exec: {}
            failureThreshold: 3
            initialDelaySeconds: 10
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        initContainers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-init-filesystem
          resources: {}
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-suspend
          resources: {}
        restartPolicy: Always
    updateStrategy:
      type: OnDelete
  status:
    availableReplicas: 2
    collisionCount: 0
    currentReplicas: 1
    currentRevision: logs-es-hot-54f69f9f48
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: logs-es-hot-54f69f9f48
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generation: 1
    labels:
      common.k8s.elastic.co/template-hash: "3816927628"
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    name: logs-es-ingest
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "314"
    uid: e86ed9c0-a291-458b-bf62-c648afa39392
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: Parallel
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        common.k8s.elastic.co/type: elasticsearch
        elasticsearch.k8s.elastic.co/cluster-name: logs
        elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
    serviceName: logs-es-ingest
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: elasticsearch
          eck.k8s.elastic.co/watched: "true"
          elasticsearch.k8s.elastic.co/cluster-name: logs
          elasticsearch.k8s.elastic.co/http-scheme: https
          elasticsearch.k8s.elastic.co/node-data: "false"
          elasticsearch.k8s.elastic.co/node-data_cold: "false"
          elasticsearch.k8s.elastic.co/node-data_content: "false"
          elasticsearch.k8s.elastic.co/node-data_frozen: "false"
          elasticsearch.k8s.elastic.co/node-data_hot: "false"
          elasticsearch.k8s.elastic.co/node-data_warm: "false"
          elasticsearch.k8s.elastic.co/node-ingest: "true"
          elasticsearch.k8s.elastic.co/node-master: "false"
          elasticsearch.k8s.elastic.co/node-ml: "false"
          elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
          elasticsearch.k8s.elastic.co/node-transform: "false"
          elasticsearch.k8s.elastic.co/node-voting_only: "false"
          elasticsearch.k8s.elastic.co/statefulset-name: logs-es-ingest
          elasticsearch.k8s.elastic.co/version: 8.10.4
      spec:
        containers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elasticsearch
          ports:
          - containerPort: 9200
            name: https
            protocol: TCP
          - containerPort: 9300
            name: transport
            protocol: TCP
          readinessProbe:
            exec: {}
            failureThreshold: 3
            initialDelaySeconds: 10
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        initContainers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-init-filesystem
          resources: {}
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.10.4
          name: elastic-internal-suspend
          resources: {}
        restartPolicy: Always
    updateStrategy:
      type: OnDelete
  status:
    availableReplicas: 1
    collisionCount: 0
    currentRevision: logs-es-ingest-8665f5c4bb
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updateRevision: logs-es-ingest-8665f5c4bb
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T11:20:27Z"
    generation: 1
    labels:
      common.k8s.elastic.co/template-hash: "1703938828"
      common.k8s.elastic.co/type: elasticsearch
      eck.k8s.elastic.co/watched: "true"
      elasticsearch.k8s.elastic.co/cluster-name: logs
      elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    name: logs-es-master
    namespace: upgrade
    ownerReferences:
    - apiVersion: elasticsearch.k8s.elastic.co/v1
      blockOwnerDeletion: true
      controller: true
      kind: Elasticsearch
      name: logs
      uid: 54dcedf1-91b7-4fdc-a955-a602dbf2790d
    resourceVersion: "332"
    uid: 61888bb2-98cf-429d-b573-15194872e2d7
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: Parallel
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        common.k8s.elastic.co/type: elasticsearch
        elasticsearch.k8s.elastic.co/cluster-name: logs
        elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
    serviceName: logs-es-master
    template:
      metadata:
        labels:
          common.k8s.elastic.co/type: elasticsearch
          eck.k8s.elastic.co/watched: "true"
          elasticsearch.k8s.elastic.co/cluster-name: logs
          elasticsearch.k8s.elastic.co/http-scheme: https
          elasticsearch.k8s.elastic.co/node-data: "false"
          elasticsearch.k8s.elastic.co/node-data_cold: "false"
          elasticsearch.k8s.elastic.co/node-data_content: "false"
          elasticsearch.k8s.elastic.co/node-data_frozen: "false"
          elasticsearch.k8s.elastic.co/node-data_hot: "false"
          elasticsearch.k8s.elastic.co/node-data_warm: "false"
          elasticsearch.k8s.elastic.co/node-ingest: "false"
          elasticsearch.k8s.elastic.co/node-master: "true"
          elasticsearch.k8s.elastic.co/node-ml: "false"
          elasticsearch.k8s.elastic.co/node-remote_cluster_client: "false"
          elasticsearch.k8s.elastic.co/node-transform: "false"
          elasticsearch.k8s.elastic.co/node-voting_only: "false"
          elasticsearch.k8s.elastic.co/statefulset-name: logs-es-master
          elasticsearch.k8s.elastic.co/version: 8.9.2
      spec:
        containers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
          name: elasticsearch
          ports:
          - containerPort: 9200
            name: https
            protocol: TCP
          - containerPort: 9300
            name: transport
            protocol: TCP
          readinessProbe:
            exec: {}
            failureThreshold: 3
            initialDelaySeconds: 10
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
        initContainers:
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
          name: elastic-internal-init-filesystem
          resources: {}
        - image: docker.elastic.co/elasticsearch/elasticsearch:8.9.2
          name: elastic-internal-suspend
          resources: {}
        restartPolicy: Always
    updateStrategy:
      type: OnDelete
  status:
    availableReplicas: 3
    collisionCount: 0
    currentReplicas: 3
    currentRevision: logs-es-master-8dfdf6fbd
    observedGeneration: 1
    readyReplicas: 3
    replicas: 3
    updateRevision: logs-es-master-8dfdf6fbd
    updatedReplicas: 3
kind: List
