---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:31:38Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 84b7b4bcd7
    name: web-84b7b4bcd7
    namespace: crash-liveness
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 8a3c8bbe-a055-44f7-8ce6-142ba5a62e81
    resourceVersion: "405"
    uid: adc071a8-a5ed-4650-bfca-9edccf1d1b1f
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 84b7b4bcd7
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 84b7b4bcd7
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 600; exec httpd -f -p 8080 -h /www
          image: example.test/toolbox:1
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 8080
              scheme: HTTP
            periodSeconds: 5
            successThreshold: 1
            timeoutSeconds: 5
          name: app
          ports:
          - containerPort: 8080
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 8080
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
  resourceVersion: "2432"
