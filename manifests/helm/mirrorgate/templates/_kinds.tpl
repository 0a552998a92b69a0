{{/*
Takes the configuration and the table config-checks, and prints nothing.
It refuses the declarations that depend on each other or on the built-in kinds, which the schema cannot. What must
never reach the webhook is refused here too, since Helm can be told to skip the schema.
*/}}
{{- define "mirrorgate.checkKinds" -}}
{{- $config := index . 0 }}
{{- $checks := index . 1 }}
{{- $known := $checks.reserved }}
{{- $taken := $checks.keysTakenInAnyCase }}
{{- range $index, $kind := $config.kinds }}
  {{- $where := printf "config.kinds[%d]" $index }}
  {{- range $name := list "group" "kind" "plural" }}
    {{- if contains "*" (get $kind $name) }}
      {{- fail (printf "%s: the %s would send everything to the webhook; name one" $where $name) }}
    {{- end }}
  {{- end }}
  {{- $secrets := $checks.secrets }}
  {{- $isNamedSecret := or (eq (lower $kind.kind) (lower $secrets.kind)) (eq $kind.plural $secrets.plural) }}
  {{- if and (eq $kind.group $secrets.group) $isNamedSecret }}
    {{- fail (printf "%s would send Secrets to the webhook, which must never see them; remove this kind" $where) }}
  {{- end }}
  {{- range $other := $known }}
    {{- if and (eq $other.group $kind.group) (or (eq $other.kind $kind.kind) (eq $other.plural $kind.plural)) }}
      {{- fail (printf "%s is declared already, under the key %s; keep one declaration" $where $other.key) }}
    {{- end }}
  {{- end }}
  {{- if or (has (lower $kind.key) $taken) (has $kind.key $checks.keysTakenAsWritten) }}
    {{- fail (printf "%s: the key %q is taken; choose another" $where $kind.key) }}
  {{- end }}
  {{- include "mirrorgate.checkFields" (list $kind.fields $where) }}
  {{- $known = append $known $kind }}
  {{- $taken = append $taken (lower $kind.key) }}
{{- end }}
{{- $keys := $checks.builtInKeys }}
{{- range $config.kinds }}{{ $keys = append $keys .key }}{{ end }}
{{- range $key, $_ := $config.modes }}
  {{- if not (has $key $keys) }}
    {{- fail (printf "config.modes: unknown key %q, expected one of %s" $key (join ", " $keys)) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes a kind's fields and its place in the values. Refuses a path that stands twice with the same prefix. */}}
{{- define "mirrorgate.checkFields" -}}
{{- $where := index . 1 }}
{{- $seen := dict }}
{{- range $index, $field := index . 0 }}
  {{- /* $.spec["a"][] is another spelling of spec.a[*]. */}}
  {{- $path := regexReplaceAll `\[["']([\w-]+)["']\]` (trim $field.path) ".${1}" | replace "[]" "[*]" }}
  {{- $place := toJson (list (regexReplaceAll "^[$]*[.]?" $path "") $field.prefix) }}
  {{- if hasKey $seen $place }}
    {{- fail (printf "%s.fields[%d]: the path is declared twice; keep one, or give each its prefix" $where $index) }}
  {{- end }}
  {{- $_ := set $seen $place true }}
{{- end }}
{{- end }}
