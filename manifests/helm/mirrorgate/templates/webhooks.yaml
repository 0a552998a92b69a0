{{- $config := include "mirrorgate.config" . | fromYaml }}
{{- /* Each kind: its key in modes, its group, version and resource, and whether it is validated. */}}
{{- $kinds := list
  (list "pods" "" "v1" "pods" (dig "images" "requireMirror" false $config))
  (list "subscriptions" "operators.coreos.com" "v1alpha1" "subscriptions" true)
  (list "applications" "argoproj.io" "v1alpha1" "applications" true)
  (list "appProjects" "argoproj.io" "v1alpha1" "appprojects" false)
  (list "applicationSets" "argoproj.io" "v1alpha1" "applicationsets" false)
  (list "clusterExtensions" "olm.operatorframework.io" "v1" "clusterextensions" true)
  (list "catalogSources" "operators.coreos.com" "v1alpha1" "catalogsources" false)
  (list "patterns" "gitops.hybrid-cloud-patterns.io" "v1alpha1" "patterns" true)
  (list "patternsConfig" "" "v1" "configmaps" false) }}
{{- range $isMutating := list true false }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ ternary "Mutating" "Validating" $isMutating }}WebhookConfiguration
metadata:
  name: mirrorgate
  labels: {{ include "mirrorgate.labels" $ }}
  {{- if eq $.Values.tls "service-ca" }}
  annotations: {service.beta.openshift.io/inject-cabundle: "true"}
  {{- else if eq $.Values.tls "cert-manager" }}
  annotations: {cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/mirrorgate}
  {{- end }}
webhooks:
{{- range $kinds }}
{{- $group := index . 1 }}
{{- $version := index . 2 }}
{{- $plural := index . 3 }}
{{- $mode := dig "modes" (index . 0) $config.mode $config }}
{{- $isOff := or (eq $mode "off") (and (eq $plural "catalogsources") (not (dig "catalogs" "rewriteImages" false $config))) }}
{{- if and (not $isOff) (or $isMutating (index . 4)) }}
{{- $isCore := eq $group "" }}
{{- $isNamespaced := ne $plural "clusterextensions" }}
{{- $other := ternary "audit" "enforce" (eq $mode "enforce") }}
{{- /* A second entry gives namespaces that are labelled with the other mode its failure policy. */}}
{{- range $own := ternary (list $mode $other) (list $mode) (and $isNamespaced (not $isCore)) }}
  - name: {{ if ne $own $mode }}{{ $own }}.{{ end }}{{ $plural }}.mirrorgate.io
    admissionReviewVersions: [v1]
    clientConfig:
      service:
        name: mirrorgate
        namespace: {{ $.Release.Namespace | quote }}
        path: {{ ternary "/mutate" "/validate" $isMutating }}
        port: 443
    rules:
      - apiGroups: [{{ quote $group }}]
        apiVersions: [{{ $version }}]
        operations: [CREATE, UPDATE]
        resources: [{{ $plural }}{{ if eq $plural "pods" }}, pods/ephemeralcontainers{{ end }}]
        scope: {{ ternary "Namespaced" "Cluster" $isNamespaced }}
    {{- if dig "objectExemptions" true $config }}
    objectSelector:
      matchExpressions:
        - {key: mirrorgate.io/mode, operator: NotIn, values: ["off"]}
    {{- end }}
    {{- if $isNamespaced }}
    namespaceSelector:
      matchExpressions:
        {{- if $isCore }}
        - {key: mirrorgate.io/mode, operator: NotIn, values: ["off"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ $.Release.Namespace | quote }}, kube-system]}
        - {key: openshift.io/run-level, operator: NotIn, values: ["0", "1"]}
        {{- else if eq $own $mode }}
        - {key: mirrorgate.io/mode, operator: NotIn, values: ["off", {{ $other }}]}
        {{- else }}
        - {key: mirrorgate.io/mode, operator: In, values: [{{ $other }}]}
        {{- end }}
    {{- end }}
    failurePolicy: {{ ternary "Fail" "Ignore" (and (not $isCore) (eq $own "enforce")) }}
    sideEffects: NoneOnDryRun
    timeoutSeconds: {{ ternary 3 5 $isCore }}
    {{- if $isMutating }}
    reinvocationPolicy: IfNeeded
    {{- end }}
    {{- if eq $plural "configmaps" }}
    matchConditions:
      - {name: by-name, expression: "request.name == 'patterns-operator-config'"}
    {{- else if not $isCore }}
    matchConditions:
      - {name: not-being-deleted, expression: "!has(object.metadata.deletionTimestamp)"}
      {{- if eq $plural "subscriptions" }}
      - name: not-a-new-dependency
        expression: >-
          oldObject != null
          || !has(object.metadata.annotations) || !('olm.generated-by' in object.metadata.annotations)
      {{- else if eq $plural "applications" }}
      - name: not-a-status-write
        expression: >-
          oldObject == null
          || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null)
          || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null)
          || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))
      {{- else if eq $plural "catalogsources" }}
      - {name: not-the-marketplace-operator, expression: "!request.userInfo.username.endsWith(':marketplace-operator')"}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- if not $isMutating }}
  - name: config.mirrorgate.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: mirrorgate, namespace: {{ $.Release.Namespace | quote }}, path: /validate, port: 443}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps], scope: Namespaced}
    objectSelector:
      matchExpressions:
        - {key: mirrorgate.io/mode, operator: NotIn, values: ["off"]}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: [{{ $.Release.Namespace | quote }}]}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    matchConditions:
      - {name: by-name, expression: "request.name == 'mirrorgate'"}
{{- end }}
{{- end }}
