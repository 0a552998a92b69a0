{{- $table := include "mirrorgate.generated" (list . "access") | fromJson }}
{{- $objects := get $table.tls .Values.tls }}
{{- if .Values.monitoring }}{{ $objects = concat $objects $table.monitoring }}{{ end }}
{{- range $objects }}
---
{{ toYaml . }}
{{- end }}
