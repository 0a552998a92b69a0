{{- $always := eq (toString .Values.networkPolicy) "true" }}
{{- if and .Values.apiServerCidrs (not $always) }}
{{- fail "apiServerCidrs has no effect without networkPolicy=true; set that" }}
{{- end }}
{{- if .Values.networkPolicy }}
{{- $selected := include "mirrorgate.labels" . | fromYaml }}
{{- if not $always }}{{ $_ := set $selected "mirrorgate.io/network" "ovn-kubernetes" }}{{ end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec:
  podSelector: {matchLabels: {{ toJson $selected }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{protocol: TCP, port: 8443}]
      from:
        - namespaceSelector: {matchLabels: {policy-group.network.openshift.io/host-network: ""}}
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [kube-system, openshift-apiserver, openshift-oauth-apiserver, openshift-kube-apiserver-operator]
        {{- range .Values.apiServerCidrs }}
        - ipBlock: {cidr: {{ quote . }}}
        {{- end }}
    - ports: [{protocol: TCP, port: 8080}]
      {{- if $always }}
      from:
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [openshift-monitoring, openshift-user-workload-monitoring]
      {{- end }}
{{- end }}
