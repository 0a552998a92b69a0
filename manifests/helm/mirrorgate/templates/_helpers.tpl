{{- define "mirrorgate.labels" -}}
{app.kubernetes.io/name: mirrorgate}
{{- end }}

{{/* Takes the root context and a name. */}}
{{- define "mirrorgate.metadata" -}}
name: {{ index . 1 }}
namespace: {{ (index . 0).Release.Namespace | quote }}
labels: {{ include "mirrorgate.labels" . }}
{{- end }}

{{/* The configuration file, with the mirror and mode values applied as the flags would be. */}}
{{- define "mirrorgate.config" -}}
{{- $config := deepCopy .Values.config }}
{{- $_ := set $config "version" 1 }}
{{- $_ := set $config "mode" (.Values.mode | default $config.mode | default "enforce") }}
{{- with .Values.mirror | default $config.mirror }}
  {{- $root := trim . | trimPrefix "docker://" | trimPrefix "https://" | trimSuffix "/" }}
  {{- if not (regexMatch "^(localhost|[A-Za-z0-9-]+([.][A-Za-z0-9-]+)+|[A-Za-z0-9.-]+:[0-9]+)(/[a-z0-9][a-z0-9._-]*)*$" $root) }}
    {{- fail "mirror is a placeholder or carries a tag; write the registry and its path, such as quay.example:443/mirror" }}
  {{- end }}
  {{- $_ := set $config "mirror" $root }}
{{- end }}
{{- range $kind, $mode := $config.modes }}
  {{- /* Helm reads an unquoted off as false. */}}
  {{- if has (toString $mode) (list "off" "false") }}
    {{- $_ := set $config.modes $kind "off" }}
  {{- else if $.Values.mode }}
    {{- $_ := unset $config.modes $kind }}
  {{- end }}
{{- end }}
{{- toYaml $config }}
{{- end }}
