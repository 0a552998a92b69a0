{{/* The configuration file, with the mirror and mode values applied as the flags would be. */}}
{{- define "mirrorgate.config" -}}
{{- $checks := include "mirrorgate.generated" (list . "config-checks") | fromJson }}
{{- $config := deepCopy .Values.config }}
{{- range $key, $value := $config }}
  {{- if kindIs "invalid" $value }}{{ $_ := unset $config $key }}{{ end }}
{{- end }}
{{- $_ := set $config "version" 1 }}
{{- $_ := set $config "mode" (.Values.mode | default $config.mode | default "enforce") }}
{{- with .Values.mirror | default $config.mirror }}
  {{- $root := regexReplaceAll "/+$" (trim . | trimPrefix "docker://" | trimPrefix "https://") "" }}
  {{- $host := "(localhost|[A-Za-z0-9-]+([.][A-Za-z0-9-]+)+|[A-Za-z0-9.-]+:[0-9]+)" }}
  {{- if not (regexMatch (printf "^%s(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*$" $host) $root) }}
    {{- fail "mirror is a placeholder, or has a tag or credentials; write the registry and its path, such as quay.example:443/mirror" }}
  {{- end }}
  {{- $_ := set $config "mirror" $root }}
{{- end }}
{{- /* The schema lets credentials pass, since Helm would print them. No message above this one may hold a value. */}}
{{- range $quoted := regexFindAll `"([^"\\]|\\.)*"` (toJson $config) -1 }}
  {{- if regexMatch $checks.credentials (printf "[%s]" $quoted | fromJsonArray | first) }}
    {{- fail "config holds credentials; put them in a pull secret, or in a repository Secret of Argo CD" }}
  {{- end }}
{{- end }}
{{- /* What the schema cannot tell, since it depends on two settings. */}}
{{- if and (hasKey $config "mirror") (not $config.mirror) }}
  {{- fail "config.mirror is empty; write the registry and its path, such as quay.example:443/mirror" }}
{{- end }}
{{- if and $config.previousMirrors (not $config.mirror) }}
  {{- fail "config.previousMirrors has nowhere to move to; set mirror" }}
{{- end }}
{{- if has $config.mirror (default list $config.previousMirrors) }}
  {{- fail "config.previousMirrors holds the mirror root itself; remove it" }}
{{- end }}
{{- $map := (default dict $config.catalogs).map | default dict }}
{{- range $to := $map }}
  {{- if ne $to (get $map $to | default (get $map (base $to)) | default $to) }}
    {{- fail (printf "config.catalogs.map: the target %s is itself mapped; name the final catalog" $to) }}
  {{- end }}
{{- end }}
{{- include "mirrorgate.checkKinds" (list $config $checks) }}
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

{{/*
Takes the table config-checks, the value of a switch, and its default. Prints "true" if it is on, and else nothing.
A quoted "no" is off for the binary, and would be true for a template.
*/}}
{{- define "mirrorgate.isOn" -}}
{{- $value := index . 1 }}
{{- if kindIs "invalid" $value }}{{ $value = index . 2 }}{{ end }}
{{- if has $value (append (index . 0).onWords true) }}true{{ end }}
{{- end }}

{{/* Takes the table config-checks, the configuration, and a switch or nothing. Prints "true" unless the switch is off. */}}
{{- define "mirrorgate.meets" -}}
{{- $switch := index . 2 }}
{{- if $switch }}
  {{- $value := index . 1 }}
  {{- range splitList "." $switch.setting }}{{ $value = index (default dict $value) . }}{{ end }}
  {{- include "mirrorgate.isOn" (list (index . 0) $value $switch.default) }}
{{- else }}true{{ end }}
{{- end }}
