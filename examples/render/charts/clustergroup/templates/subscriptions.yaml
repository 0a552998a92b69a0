{{- range .Values.clusterGroup.subscriptions }}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: {{ .name }}
  namespace: openshift-operators
spec:
  name: {{ .name }}
  channel: {{ .channel }}
  source: {{ .source | default "redhat-operators" }}
  sourceNamespace: openshift-marketplace
{{- end }}
