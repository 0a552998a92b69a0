{{- define "mirrorgate.labels" -}}
{app.kubernetes.io/name: mirrorgate}
{{- end }}

{{/* Takes the root context and a name. */}}
{{- define "mirrorgate.metadata" -}}
name: {{ index . 1 }}
namespace: {{ (index . 0).Release.Namespace | quote }}
labels: {{ include "mirrorgate.labels" . }}
{{- end }}

{{/* Takes the root context and the name of a table in files/generated. Gives it as JSON, for this release. */}}
{{- define "mirrorgate.generated" -}}
{{- $root := index . 0 }}
{{- $table := $root.Files.Get (printf "files/generated/%s.yaml" (index . 1)) | fromYaml }}
{{- toJson $table | replace (toJson "$RELEASE_NAMESPACE") (toJson $root.Release.Namespace) }}
{{- end }}

{{- define "mirrorgate.image" -}}
{{- if .Values.image }}
{{- .Values.image }}
{{- else }}
{{- required "set mirror or image" (include "mirrorgate.config" . | fromYaml).mirror }}/mirrorgate:{{ .Chart.AppVersion }}
{{- end }}
{{- end }}
