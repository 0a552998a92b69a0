{{- /* src/webhook/install/generated/webhook_table.rs writes the table, and says what its keys mean. */}}
{{- $table := include "mirrorgate.generated" (list . "webhooks") | fromJson }}
{{- $checks := include "mirrorgate.generated" (list . "config-checks") | fromJson }}
{{- $config := include "mirrorgate.config" . | fromYaml }}

{{- /* A built-in kind that is not reserved gives way to a declaration of its resource or its key. */}}
{{- $rows := list }}
{{- range $row := $table.builtIn }}
  {{- $isRedeclared := false }}
  {{- range $kind := $config.kinds }}
    {{- $isSameResource := and (eq $kind.group $row.group) (or (eq $kind.kind $row.kind) (eq $kind.plural $row.plural)) }}
    {{- $isRedeclared = or $isRedeclared $isSameResource (eq (lower $kind.key) (lower $row.key)) }}
  {{- end }}
  {{- if or $row.isReserved (not $isRedeclared) }}{{ $rows = append $rows $row }}{{ end }}
{{- end }}

{{- /* A declared kind gets the row of its scope, with its names in place of the example's. */}}
{{- range $kind := $config.kinds }}
  {{- if include "mirrorgate.isOn" (list $checks $kind.admit true) }}
    {{- $row := get $table.declared ($kind.scope | default "Namespaced") | deepCopy }}
    {{- include "mirrorgate.override" (list $row (pick $kind "key" "group" "kind" "plural")) }}
    {{- $rows = append $rows $row }}
  {{- end }}
{{- end }}

{{- $mutating := list }}
{{- $validating := list }}
{{- range $row := $rows }}
  {{- $mode := get (default dict $config.modes) $row.key | default (ternary "off" $config.mode (hasKey $row "isOptIn")) }}
  {{- $isOn := and (ne $mode "off") (include "mirrorgate.meets" (list $checks $config $row.onlyWith)) }}
  {{- $validates := include "mirrorgate.meets" (list $checks $config $row.validatesOnlyWith) }}
  {{- range $own := $row.entries }}
    {{- if and $isOn (eq $mode ($own.onlyInMode | default $mode)) }}
      {{- $entry := deepCopy $table.default }}
      {{- $rule := first $entry.rules }}
      {{- $_ := set $entry "name" (printf "%s.mirrorgate.io" (lower $row.key)) }}
      {{- $_ := set $rule "apiGroups" (list $row.group) }}
      {{- $_ := set $rule "resources" (list $row.plural) }}
      {{- include "mirrorgate.override" (list $rule $row.rule) }}
      {{- include "mirrorgate.override" (list $entry $own.differences) }}
      {{- if not (dig "objectExemptions" true $config) }}{{ $_ := unset $entry "objectSelector" }}{{ end }}
      {{- $mutating = append $mutating $entry }}
      {{- if and $validates $own.alsoValidates }}
        {{- $entry = deepCopy $entry }}
        {{- include "mirrorgate.override" (list $entry $table.validating) }}
        {{- $validating = append $validating $entry }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $validating = append $validating $table.ownConfig }}

{{- $metadata := dict "name" "mirrorgate" }}
{{- if eq .Values.tls "service-ca" }}
  {{- $_ := set $metadata "annotations" (dict "service.beta.openshift.io/inject-cabundle" "true") }}
{{- else if eq .Values.tls "cert-manager" }}
  {{- $_ := set $metadata "annotations" (dict "cert-manager.io/inject-ca-from" (printf "%s/mirrorgate" .Release.Namespace)) }}
{{- end }}

{{- range $configuration, $entries := dict "Mutating" $mutating "Validating" $validating }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $configuration }}WebhookConfiguration
metadata: {{ include "mirrorgate.withCommon" (list $ $metadata) }}
{{ dict "webhooks" $entries | toYaml }}
{{- end }}
