{{- if .Values.monitoring }}
{{- $alerts := .Files.Get "files/alerts.yaml" | fromYaml }}
{{- /* User-workload monitoring shows a rule only the metrics of its own namespace. */}}
{{- if eq (toString .Values.monitoring) "user-workload" }}
  {{- $group := first $alerts.groups }}
  {{- $rules := list }}
  {{- range $group.rules }}{{ if not (contains "apiserver_" .expr) }}{{ $rules = append $rules . }}{{ end }}{{ end }}
  {{- $_ := set $group "rules" $rules }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec:
  selector: {matchLabels: {{ include "mirrorgate.labels" . }}}
  endpoints: [{port: admin}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec: {{- toYaml $alerts | nindent 2 }}
{{- /* Without its namespace the whole release would fail. Helm sees no cluster when it only renders. */}}
{{- $hasConsole := or (lookup "v1" "Namespace" "" "openshift-config-managed") (not (lookup "v1" "Namespace" "" "kube-system")) }}
{{- if and .Values.dashboard $hasConsole }}
---
apiVersion: v1
kind: ConfigMap
{{- $labels := dict "console.openshift.io/dashboard" "true" }}
{{- $metadata := dict "name" "mirrorgate-dashboard" "namespace" "openshift-config-managed" "labels" $labels }}
metadata: {{ include "mirrorgate.withCommon" (list . $metadata) }}
data:
  mirrorgate.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- end }}
