{{- define "mirrorgate.labels" -}}
{app.kubernetes.io/name: mirrorgate}
{{- end }}

{{/* Takes metadata, labels and annotations. Adds the last two to the first, whose own entries win. */}}
{{- define "mirrorgate.addTo" -}}
{{- $metadata := index . 0 }}
{{- range $key, $added := dict "labels" (index . 1) "annotations" (index . 2) }}
  {{- with merge (dict) (get $metadata $key | default dict) ($added | default dict) }}{{ $_ := set $metadata $key . }}{{ end }}
{{- end }}
{{- end }}

{{/* Takes the root context and an object's own metadata. Gives all of its metadata. */}}
{{- define "mirrorgate.withCommon" -}}
{{- $values := (index . 0).Values }}
{{- $metadata := index . 1 }}
{{- include "mirrorgate.addTo" (list $metadata (include "mirrorgate.labels" . | fromYaml) nil) }}
{{- include "mirrorgate.addTo" (list $metadata $values.commonLabels $values.commonAnnotations) }}
{{- toJson $metadata }}
{{- end }}

{{/* The same in mirrorgate's namespace. Takes the root context, a name, and optionally annotations. */}}
{{- define "mirrorgate.metadata" -}}
{{- $metadata := dict "name" (index . 1) "namespace" (index . 0).Release.Namespace }}
{{- range slice . 2 }}{{ include "mirrorgate.addTo" (list $metadata nil .) }}{{ end }}
{{- include "mirrorgate.withCommon" (list (index . 0) $metadata) }}
{{- end }}

{{/* Takes the root context and a list of objects. Prints them, with the common labels and annotations. */}}
{{- define "mirrorgate.objects" -}}
{{- $values := (index . 0).Values }}
{{- range index . 1 }}
{{- include "mirrorgate.addTo" (list .metadata $values.commonLabels $values.commonAnnotations) }}
---
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* Takes the root context and a Pod's own labels. Gives its metadata. */}}
{{- define "mirrorgate.podMetadata" -}}
{{- $values := (index . 0).Values }}
{{- $metadata := dict "labels" (index . 1) }}
{{- include "mirrorgate.addTo" (list $metadata $values.podLabels $values.podAnnotations) }}
{{- include "mirrorgate.addTo" (list $metadata $values.commonLabels nil) }}
{{- toJson $metadata }}
{{- end }}

{{/* The part of a Pod's spec that gets it scheduled and pulled, as JSON. */}}
{{- define "mirrorgate.placement" -}}
{{- $secrets := list }}
{{- range .Values.imagePullSecrets }}{{ $secrets = append $secrets (ternary (dict "name" .) . (kindIs "string" .)) }}{{ end }}
{{- $spec := dict }}
{{- range $key, $value := dict "nodeSelector" .Values.nodeSelector "tolerations" .Values.tolerations "imagePullSecrets" $secrets }}
  {{- if $value }}{{ $_ := set $spec $key $value }}{{ end }}
{{- end }}
{{- toJson $spec }}
{{- end }}

{{/* Takes the root context and the name of a table in files/generated. Gives it as JSON, for this release. */}}
{{- define "mirrorgate.generated" -}}
{{- $root := index . 0 }}
{{- $table := $root.Files.Get (printf "files/generated/%s.yaml" (index . 1)) | fromYaml }}
{{- toJson $table | replace (toJson "$RELEASE_NAMESPACE") (toJson $root.Release.Namespace) }}
{{- end }}

{{/* Takes a map and its differences, and prints nothing. Each replaces a whole field of the map, and null removes it. */}}
{{- define "mirrorgate.override" -}}
{{- $map := index . 0 }}
{{- range $key, $value := index . 1 }}
  {{- if kindIs "invalid" $value }}{{ $_ := unset $map $key }}{{ else }}{{ $_ := set $map $key $value }}{{ end }}
{{- end }}
{{- end }}

{{- define "mirrorgate.image" -}}
{{- if .Values.image }}
{{- .Values.image }}
{{- else }}
{{- required "set mirror or image" (include "mirrorgate.config" . | fromYaml).mirror }}/mirrorgate:{{ .Chart.AppVersion }}
{{- end }}
{{- end }}
