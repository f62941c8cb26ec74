# The ECK operator as a Pod: the busybox image, with the host's binary mounted. Labels are those of Elastic's manifest.
apiVersion: v1
kind: Namespace
metadata: {name: elastic-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: elastic-operator, namespace: elastic-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: elastic-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: elastic-operator, namespace: elastic-system}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: elastic-operator, namespace: elastic-system, labels: {control-plane: elastic-operator}}
spec:
  serviceName: elastic-operator
  selector: {matchLabels: {control-plane: elastic-operator}}
  template:
    metadata: {labels: {control-plane: elastic-operator}}
    spec:
      serviceAccountName: elastic-operator
      containers:
      - name: manager
        image: example.test/toolbox:1
        command: [/operator, manager]
        args:
        - --operator-namespace=elastic-system
        - --disable-telemetry
        - --enable-leader-election=false
        - --ip-family=IPv4
        # The rest only saves time.
        - --max-concurrent-reconciles=8
        - --kube-client-qps=200
        - --password-hash-cache-size=100
        - --elasticsearch-client-timeout=5s
        - --elasticsearch-observation-interval=3s
        volumeMounts: [{name: operator, mountPath: /operator, readOnly: true}]
      volumes: [{name: operator, hostPath: {path: "${OPERATOR}"}}]
