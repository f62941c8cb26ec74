---
apiVersion: apps/v1
items:
- metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T19:32:50Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 767bdcc4f
    name: web-767bdcc4f
    namespace: volume-secret-missing
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: c1eaf448-f099-4b6b-aedd-0318d7b5c9b7
    resourceVersion: "1955"
    uid: 73ade795-9a42-4d76-a3bc-9064cde27049
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        pod-template-hash: 767bdcc4f
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 767bdcc4f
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
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /tls
            name: tls
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 1
        volumes:
        - name: tls
          secret:
            defaultMode: 420
            secretName: web-tls
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
kind: ReplicaSetList
metadata:
  resourceVersion: "2476"
