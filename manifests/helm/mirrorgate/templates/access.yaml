{{- $selfManaged := eq .Values.tls "self-managed" }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate") | nindent 2 }}
{{- if $selfManaged }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [mirrorgate-tls], verbs: [get, list, watch, update]}
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [mirrorgate], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mirrorgate}
subjects:
  - {kind: ServiceAccount, name: mirrorgate, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mirrorgate
  labels: {{ include "mirrorgate.labels" . }}
rules:
  - {apiGroups: [operators.coreos.com], resources: [catalogsources], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [operatorhubs], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [clusterversions], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [imagedigestmirrorsets], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [imagetagmirrorsets], verbs: [list, watch]}
  - {apiGroups: [operator.openshift.io], resources: [imagecontentsourcepolicies], verbs: [list, watch]}
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
  - {apiGroups: [olm.operatorframework.io], resources: [clustercatalogs], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [clusterimagepolicies], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [imagepolicies], verbs: [list, watch]}
  - {apiGroups: [config.openshift.io], resources: [images], verbs: [list, watch]}
  - {apiGroups: [argoproj.io], resources: [appprojects], verbs: [list, watch]}
  - {apiGroups: [gitops.hybrid-cloud-patterns.io], resources: [patterns], verbs: [list, watch]}
  - {apiGroups: [packages.operators.coreos.com], resources: [packagemanifests], verbs: [list]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  {{- if $selfManaged }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [mirrorgate]
    verbs: [get, list, watch, update]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mirrorgate
  labels: {{ include "mirrorgate.labels" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mirrorgate}
subjects:
  - {kind: ServiceAccount, name: mirrorgate, namespace: {{ .Release.Namespace | quote }}}
