---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:32:41Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 59f7b47b6b
    name: web-59f7b47b6b
    namespace: probe-wrong-port
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: a6e52dfa-ee42-4fab-9ddd-410365395bb1
    resourceVersion: "1556"
    uid: d9ca0adb-d005-4fda-b394-224ea1f49fc7
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 59f7b47b6b
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 59f7b47b6b
      spec:
        containers:
        - command:
          - sh
          - -c
          - exec httpd -f -p 8080 -h /www
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 8081
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 1
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
kind: ReplicaSetList
metadata:
  resourceVersion: "2649"
