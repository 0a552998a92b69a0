{{- if .Values.monitoring }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate") | nindent 2 }}
spec:
  selector: {matchLabels: {{ include "mirrorgate.labels" . }}}
  endpoints: [{port: admin}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate") | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
