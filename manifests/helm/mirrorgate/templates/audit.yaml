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
{{- $pod := $spec.jobTemplate.spec.template }}
{{- $_ := set (first $pod.spec.containers) "image" (include "mirrorgate.image" .) }}
{{- $_ := set $pod "metadata" (include "mirrorgate.podMetadata" (list . $pod.metadata.labels) | fromJson) }}
{{- $_ := merge $pod.spec (include "mirrorgate.placement" . | fromJson) }}
{{- with (.Values.affinity | default dict).nodeAffinity }}{{ $_ := set $pod.spec "affinity" (dict "nodeAffinity" .) }}{{ end }}
{{- include "mirrorgate.objects" (list . (list $table.account $role $table.binding $table.cronJob)) }}
{{- end }}
