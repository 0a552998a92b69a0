{{- $table := include "mirrorgate.generated" (list . "access") | fromJson }}
{{- $objects := get $table.tls .Values.tls }}
{{- if has (toString .Values.monitoring) (list "true" "cluster") }}{{ $objects = concat $objects $table.monitoring }}{{ end }}
{{- include "mirrorgate.objects" (list . $objects) }}
