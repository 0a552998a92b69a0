# Generated from src/webhook/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
objects:
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate
    namespace: $RELEASE_NAMESPACE
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate
    namespace: $RELEASE_NAMESPACE
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate
    namespace: $RELEASE_NAMESPACE
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: mirrorgate
  subjects:
  - kind: ServiceAccount
    name: mirrorgate
    namespace: $RELEASE_NAMESPACE
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate
  rules:
  - apiGroups:
    - operators.coreos.com
    resources:
    - catalogsources
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - operatorhubs
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - clusterversions
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - imagedigestmirrorsets
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - imagetagmirrorsets
    verbs:
    - list
    - watch
  - apiGroups:
    - operator.openshift.io
    resources:
    - imagecontentsourcepolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  - apiGroups:
    - olm.operatorframework.io
    resources:
    - clustercatalogs
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - clusterimagepolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - imagepolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - kyverno.io
    resources:
    - clusterpolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - kyverno.io
    resources:
    - policies
    verbs:
    - list
    - watch
  - apiGroups:
    - policies.kyverno.io
    resources:
    - imagevalidatingpolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - policy.sigstore.dev
    resources:
    - clusterimagepolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - tekton.dev
    resources:
    - verificationpolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - config.openshift.io
    resources:
    - images
    verbs:
    - list
    - watch
  - apiGroups:
    - argoproj.io
    resources:
    - appprojects
    verbs:
    - list
    - watch
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    resources:
    - patterns
    verbs:
    - list
    - watch
  - apiGroups:
    - packages.operators.coreos.com
    resources:
    - packagemanifests
    verbs:
    - list
  - apiGroups:
    - config.openshift.io
    resourceNames:
    - cluster
    resources:
    - networks
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: mirrorgate
  subjects:
  - kind: ServiceAccount
    name: mirrorgate
    namespace: $RELEASE_NAMESPACE
selfManaged:
  Role:
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - mirrorgate-tls
    resources:
    - secrets
    verbs:
    - get
    - list
    - watch
    - update
  - apiGroups:
    - ""
    resourceNames:
    - mirrorgate
    resources:
    - serviceaccounts
    verbs:
    - get
  ClusterRole:
  - apiGroups:
    - admissionregistration.k8s.io
    resourceNames:
    - mirrorgate
    resources:
    - mutatingwebhookconfigurations
    - validatingwebhookconfigurations
    verbs:
    - get
    - list
    - watch
    - update
healing:
  ClusterRole:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
    - patch
monitoring:
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate-prometheus
    namespace: $RELEASE_NAMESPACE
  rules:
  - apiGroups:
    - ""
    resources:
    - services
    - endpoints
    - pods
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - discovery.k8s.io
    resources:
    - endpointslices
    verbs:
    - get
    - list
    - watch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate-prometheus
    namespace: $RELEASE_NAMESPACE
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: mirrorgate-prometheus
  subjects:
  - kind: ServiceAccount
    name: prometheus-k8s
    namespace: openshift-monitoring
