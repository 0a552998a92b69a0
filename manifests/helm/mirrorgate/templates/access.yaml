{{- $table := include "mirrorgate.generated" (list . "access") | fromJson }}
{{- $checks := include "mirrorgate.generated" (list . "config-checks") | fromJson }}
{{- $config := include "mirrorgate.config" . | fromYaml }}
{{- $isEnforced := eq "enforce" (get (default dict $config.modes) "pods" | default $config.mode) }}
{{- $heals := and $isEnforced (include "mirrorgate.isOn" (list $checks (default dict $config.images).heal true)) }}

{{- /* Each addition has more rules, by the kind of role. */}}
{{- $additions := list }}
{{- if eq .Values.tls "self-managed" }}{{ $additions = append $additions $table.selfManaged }}{{ end }}
{{- if $heals }}{{ $additions = append $additions $table.healing }}{{ end }}
{{- $objects := $table.objects }}
{{- range $object := $objects }}
  {{- range $addition := $additions }}
    {{- with get $addition $object.kind }}{{ $_ := set $object "rules" (concat $object.rules .) }}{{ end }}
  {{- end }}
{{- end }}
{{- if has (toString .Values.monitoring) (list "true" "cluster") }}{{ $objects = concat $objects $table.monitoring }}{{ end }}
{{- include "mirrorgate.objects" (list . $objects) }}
