{{- if .Values.monitoring }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate-prometheus") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [services, endpoints, pods], verbs: [get, list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate-prometheus") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mirrorgate-prometheus}
subjects:
  - {kind: ServiceAccount, name: prometheus-k8s, namespace: openshift-monitoring}
---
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
