apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }} }
spec:
  selector: {app: {{ .Release.Name }} }
  ports: [{port: 80, targetPort: {{ .Values.portName }} }]
---
apiVersion: apps/v1
kind: {{ .Values.kind }}
metadata: {name: {{ .Release.Name }} }
spec:
  {{- if ne .Values.kind "DaemonSet" }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  {{- if eq .Values.kind "StatefulSet" }}
  serviceName: {{ .Release.Name }}
  {{- end }}
  {{- with .Values.spec }}{{ toYaml . | nindent 2 }}{{ end }}
  selector: {matchLabels: {app: {{ .Release.Name }} }}
  template:
    metadata: {labels: {app: {{ .Release.Name }} }}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {{ toJson .Values.nodeSelector }}
      containers:
        - name: app
          image: {{ .Values.image }}
          command: [sh, -c, '{{ .Values.before }} && echo $VERSION >/tmp/index.html && exec httpd -f -p 8080 -h /tmp']
          ports: [{name: {{ .Values.portName }}, containerPort: 8080}]
          env: [{name: VERSION, value: {{ .Values.version }} }]
          {{- with .Values.secret }}
          envFrom: [{secretRef: {name: {{ . }}}}]
          {{- end }}
          {{- with .Values.probePort }}
          readinessProbe: {httpGet: {port: {{ . }} }, periodSeconds: 2, timeoutSeconds: 10}
          {{- end }}
{{- with .Values.hook }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $.Release.Name }}-migrate
  labels: {app.kubernetes.io/instance: {{ $.Release.Name }} }
  annotations: {helm.sh/hook: pre-upgrade}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: {{ $.Values.image }}, command: [sh, -c, '{{ . }}']}]
{{- end }}
