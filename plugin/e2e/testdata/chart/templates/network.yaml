{{- with .Values.service }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  labels: {{ toJson .labels }}
spec:
  selector: {{ merge (dict "app" "web") $.Values.selectorLabels | toJson }}
  sessionAffinity: {{ .sessionAffinity }}
  ports: [{name: http, port: {{ .port }}, targetPort: http}]
{{- end }}
{{- if .Values.ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  {{- if .Values.ingress.keep }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
spec:
  ingressClassName: test
  defaultBackend: {service: {name: {{ .Values.service.name }}, port: {number: 80}}}
{{- end }}
{{- if .Values.policy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector: {matchLabels: {app: web}}
  ingress:
  - ports: [{port: {{ .Values.policy.port }}}]
    {{- with .Values.policy.client }}
    from: [{podSelector: {matchLabels: {role: {{ . }}}}}]
    {{- end }}
{{- end }}
