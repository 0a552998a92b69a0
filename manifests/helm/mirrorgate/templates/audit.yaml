{{- if .Values.auditSchedule }}
{{- $config := include "mirrorgate.config" . | fromYaml }}
{{- $table := include "mirrorgate.generated" (list . "audit") | fromJson }}
{{- $role := $table.role }}
{{- range $config.kinds }}
  {{- $rule := dict "apiGroups" (list .group) "resources" (list .plural) "verbs" (list "list") }}
  {{- $_ := set $role "rules" (append $role.rules $rule) }}
{{- end }}
{{- $spec := $table.cronJob.spec }}
{{- $_ := set $spec "schedule" (trim .Values.auditSchedule) }}
{{- $_ := set (first $spec.jobTemplate.spec.template.spec.containers) "image" (include "mirrorgate.image" .) }}
{{- range list $table.account $role $table.binding $table.cronJob }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
