apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  {{- with .Values.replicas }}
  replicas: {{ . }}
  {{- end }}
  strategy: {type: {{ .Values.strategy }}}
  selector:
    matchLabels: {{ merge (dict "app" "web") .Values.selectorLabels | toJson }}
  template:
    metadata:
      labels: {{ merge (dict "app" "web") .Values.selectorLabels .Values.podLabels | toJson }}
    spec:
      nodeSelector: {{ toJson .Values.nodeSelector }}
      {{- if .Values.oneOnEachNode }}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
      {{- end }}
      containers:
      - name: web
        image: {{ .Values.image }}
        ports: [{name: {{ .Values.portName }}, containerPort: 8080}]
        readinessProbe: {httpGet: {port: 8080}}
        resources: {requests: {cpu: {{ .Values.cpu }}}}
        securityContext: {privileged: {{ .Values.privileged }}}
        env:
        - {name: GREETING, value: {{ .Values.greeting }}}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: web, key: {{ .Values.secret.key }}}}}
        volumeMounts: [{name: settings, mountPath: /etc/web}]
      volumes: [{name: settings, configMap: {name: web}}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data: {greeting: {{ .Values.greeting }}}
{{- if .Values.secret.enabled }}
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData: {password: not-for-dry-runs-{{ .Values.greeting }}}
{{- end }}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: storage
spec:
  hard:
    requests.storage: {{ .Values.quota.storage | quote }}
    requests.cpu: {{ .Values.quota.cpu | quote }}
    {{- with .Values.quota.memory }}
    limits.memory: {{ . }}
    {{- end }}
{{- if .Values.flags }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: flags
{{- end }}
