{{- /* src/webhook/install/webhooks.rs decides which entries a kind gets. This only picks among them. */}}
{{- $table := include "mirrorgate.generated" (list . "webhooks") | fromJson }}
{{- $checks := include "mirrorgate.generated" (list . "config-checks") | fromJson }}
{{- $config := include "mirrorgate.config" . | fromYaml }}

{{- /* A built-in kind that is not reserved gives way to a declaration of its resource or its key. */}}
{{- $rows := list }}
{{- range $row := $table.builtIn }}
  {{- $isRedeclared := false }}
  {{- with $names := $row.givesWayTo }}
    {{- range $kind := $config.kinds }}
      {{- $isSameResource := and (eq $kind.group $names.group) (or (eq $kind.kind $names.kind) (eq $kind.plural $names.plural)) }}
      {{- $isRedeclared = or $isRedeclared $isSameResource (eq (lower $kind.key) (lower $names.key)) }}
    {{- end }}
  {{- end }}
  {{- if not $isRedeclared }}{{ $rows = append $rows $row }}{{ end }}
{{- end }}

{{- /* A declared kind gets the row of its scope, with its names in place of the example's. */}}
{{- range $kind := $config.kinds }}
  {{- if include "mirrorgate.isOn" (list $checks $kind.admit true) }}
    {{- $row := get $table.declared ($kind.scope | default "Namespaced") | deepCopy }}
    {{- range $entry := concat $row.Mutating.enforce $row.Mutating.audit $row.Validating.enforce $row.Validating.audit }}
      {{- $_ := set $entry "name" (replace $row.key (lower $kind.key) $entry.name) }}
      {{- $_ := set (first $entry.rules) "apiGroups" (list $kind.group) }}
      {{- $_ := set (first $entry.rules) "resources" (list $kind.plural) }}
    {{- end }}
    {{- $rows = append $rows (set $row "key" $kind.key) }}
  {{- end }}
{{- end }}

{{- $metadata := dict "name" "mirrorgate" }}
{{- if eq .Values.tls "service-ca" }}
  {{- $_ := set $metadata "annotations" (dict "service.beta.openshift.io/inject-cabundle" "true") }}
{{- else if eq .Values.tls "cert-manager" }}
  {{- $_ := set $metadata "annotations" (dict "cert-manager.io/inject-ca-from" (printf "%s/mirrorgate" .Release.Namespace)) }}
{{- end }}

{{- range $configuration := list "Mutating" "Validating" }}
  {{- $entries := list }}
  {{- range $row := $rows }}
    {{- $choices := get $row $configuration }}
    {{- $mode := get (default dict $config.modes) $row.key | default (ternary "off" $config.mode $row.isOptIn) }}
    {{- $isOn := ne $mode "off" }}
    {{- range $need := $choices.needs }}
      {{- $value := $config }}
      {{- range splitList "." $need.setting }}{{ $value = index (default dict $value) . }}{{ end }}
      {{- $isOn = and $isOn (include "mirrorgate.isOn" (list $checks $value $need.default)) }}
    {{- end }}
    {{- if $isOn }}{{ $entries = concat $entries (get $choices $mode) }}{{ end }}
  {{- end }}
  {{- if not (dig "objectExemptions" true $config) }}
    {{- range $entries }}{{ $_ := unset . "objectSelector" }}{{ end }}
  {{- end }}
  {{- range get $table.always $configuration }}{{ $entries = append $entries . }}{{ end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $configuration }}WebhookConfiguration
metadata: {{ include "mirrorgate.withCommon" (list $ $metadata) }}
{{ dict "webhooks" (default list $entries) | toYaml }}
{{- end }}
