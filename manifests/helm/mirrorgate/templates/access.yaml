{{- $table := include "mirrorgate.generated" (list . "access") | fromJson }}
{{- $objects := get $table.tls .Values.tls }}
{{- $checks := include "mirrorgate.generated" (list . "config-checks") | fromJson }}
{{- $config := include "mirrorgate.config" . | fromYaml }}
{{- $isEnforced := eq "enforce" (get (default dict $config.modes) "pods" | default $config.mode) }}
{{- if and $isEnforced (include "mirrorgate.isOn" (list $checks (default dict $config.images).heal true)) }}
  {{- range $objects }}
    {{- if eq .kind "ClusterRole" }}{{ $_ := set . "rules" (append .rules $table.healing) }}{{ end }}
  {{- end }}
{{- end }}
{{- if has (toString .Values.monitoring) (list "true" "cluster") }}{{ $objects = concat $objects $table.monitoring }}{{ end }}
{{- include "mirrorgate.objects" (list . $objects) }}
