{{- range .Values.clusterGroup.applications }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .name }}
  namespace: {{ $.Values.global.vpArgoNamespace }}
spec:
  project: default
  destination: {name: in-cluster, namespace: {{ .namespace }}}
  source:
    repoURL: {{ $.Values.global.repoURL }}
    targetRevision: {{ $.Values.global.targetRevision }}
    path: {{ .path }}
    helm:
      parameters:
        - {name: tag, value: {{ $.Values.global.shopVersion | quote }}, forceString: true}
{{- end }}
