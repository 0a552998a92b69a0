{{- if .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec:
  podSelector: {matchLabels: {{ include "mirrorgate.labels" . }}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {policy-group.network.openshift.io/host-network: ""}}
        {{- range .Values.apiServerCidrs }}
        - ipBlock: {cidr: {{ quote . }}}
        {{- end }}
      ports: [{protocol: TCP, port: 8443}]
    - from:
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [openshift-monitoring, openshift-user-workload-monitoring]
      ports: [{protocol: TCP, port: 8080}]
{{- else if .Values.apiServerCidrs }}
{{- fail "apiServerCidrs has no effect without networkPolicy; set networkPolicy=true" }}
{{- end }}
