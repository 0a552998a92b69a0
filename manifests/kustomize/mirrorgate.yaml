# Generated from src/webhook/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
    pod-security.kubernetes.io/enforce: restricted
  name: mirrorgate
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - patch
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mirrorgate
subjects:
- kind: ServiceAccount
  name: mirrorgate
  namespace: mirrorgate
---
apiVersion: rbac.authorization.k8s.io/v1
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
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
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
  namespace: mirrorgate
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    mirrorgate.io/generated-sha256: a43d631c8e08d96626a574d159ef1783f08ec9d0a5043f76317fb5d71ca917a3
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
data:
  config.yaml: |
    version: 1
    mode: enforce
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
spec:
  ports:
  - name: https
    port: 443
    targetPort: https
  - name: admin
    port: 8080
    targetPort: admin
  selector:
    app.kubernetes.io/name: mirrorgate
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mirrorgate
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mirrorgate
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: mirrorgate
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - args:
        - serve
        - --namespace=mirrorgate
        - --config=/etc/mirrorgate/config/config.yaml
        - --shutdown-delay=5
        - --tls-self-managed
        env:
        - name: MIRRORGATE_POD
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        image: mirrorgate:0.2.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: admin
          timeoutSeconds: 5
        name: mirrorgate
        ports:
        - containerPort: 8443
          name: https
        - containerPort: 8080
          name: admin
        readinessProbe:
          httpGet:
            path: /readyz
            port: admin
          periodSeconds: 2
          timeoutSeconds: 2
        resources:
          limits:
            cpu: "2"
            memory: 128Mi
          requests:
            cpu: 10m
            memory: 24Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/mirrorgate/config
          name: config
          readOnly: true
      enableServiceLinks: false
      priorityClassName: system-cluster-critical
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: mirrorgate
      volumes:
      - configMap:
          name: mirrorgate
        name: config
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
spec:
  maxUnavailable: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mirrorgate
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
  namespace: mirrorgate
spec:
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          policy-group.network.openshift.io/host-network: ""
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - kube-system
          - openshift-apiserver
          - openshift-oauth-apiserver
          - openshift-kube-apiserver-operator
    ports:
    - port: 8443
      protocol: TCP
  - ports:
    - port: 8080
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/name: mirrorgate
      mirrorgate.io/network: ovn-kubernetes
  policyTypes:
  - Ingress
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  name: pods.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - mirrorgate
      - kube-system
    - key: openshift.io/run-level
      operator: NotIn
      values:
      - "0"
      - "1"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - pods
    - pods/ephemeralcontainers
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
    name: not-a-new-dependency
  - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) ? [[spec.source, has(spec.sourceNamespace) ? spec.sourceNamespace : '']] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
    name: no-new-reference
  name: unchanged.subscriptions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - operators.coreos.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - subscriptions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
    name: not-a-new-dependency
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) ? [[spec.source, has(spec.sourceNamespace) ? spec.sourceNamespace : '']] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: subscriptions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - operators.coreos.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - subscriptions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
    name: not-a-new-dependency
  name: audit.subscriptions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - operators.coreos.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - subscriptions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
    name: not-a-status-write
  - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
    name: no-new-reference
  name: unchanged.applications.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applications
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
    name: not-a-status-write
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: applications.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applications
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
    name: not-a-status-write
  name: audit.applications.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applications
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.sourceRepos) ? spec.sourceRepos : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)) || oldObject != null && has(oldObject.metadata.annotations) && 'mirrorgate.io/original' in oldObject.metadata.annotations && stored.exists(source, !(source in sent))))))"
    name: no-new-reference
  name: unchanged.appprojects.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - appprojects
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.sourceRepos) ? spec.sourceRepos : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)) || oldObject != null && has(oldObject.metadata.annotations) && 'mirrorgate.io/original' in oldObject.metadata.annotations && stored.exists(source, !(source in sent)))))"
    name: new-reference
  name: appprojects.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - appprojects
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: audit.appprojects.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - appprojects
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.generators) ? spec.generators : []).map(g, has(g.git) || has(g.matrix) || has(g.merge), has(g.git) && has(g.git.repoURL) ? g.git.repoURL : g) + (has(spec.strategy) && has(spec.strategy.type) && spec.strategy.type == 'RollingSync' && has(spec.template) && has(spec.template.spec) ? (has(spec.generators) ? spec.generators : []).filter(g, !has(g.git) || has(g.git.template) || has(g.git.values)) + ((has(spec.template.spec.source) ? [spec.template.spec.source] : []) + (has(spec.template.spec.sources) ? spec.template.spec.sources : [])).map(s, dyn([ has(s.repoURL) ? s.repoURL : '', has(s.chart) ? s.chart : '', has(s.kustomize) ? s.kustomize : '', has(s.helm) ? s.helm : ''])) : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
    name: no-new-reference
  name: unchanged.applicationsets.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applicationsets
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.generators) ? spec.generators : []).map(g, has(g.git) || has(g.matrix) || has(g.merge), has(g.git) && has(g.git.repoURL) ? g.git.repoURL : g) + (has(spec.strategy) && has(spec.strategy.type) && spec.strategy.type == 'RollingSync' && has(spec.template) && has(spec.template.spec) ? (has(spec.generators) ? spec.generators : []).filter(g, !has(g.git) || has(g.git.template) || has(g.git.values)) + ((has(spec.template.spec.source) ? [spec.template.spec.source] : []) + (has(spec.template.spec.sources) ? spec.template.spec.sources : [])).map(s, dyn([ has(s.repoURL) ? s.repoURL : '', has(s.chart) ? s.chart : '', has(s.kustomize) ? s.kustomize : '', has(s.helm) ? s.helm : ''])) : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: applicationsets.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applicationsets
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: audit.applicationsets.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applicationsets
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) && has(spec.source.catalog) && has(spec.source.catalog.selector) ? [spec.source.catalog.selector] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
    name: no-new-reference
  name: unchanged.clusterextensions.mirrorgate.io
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - olm.operatorframework.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterextensions
    scope: Cluster
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) && has(spec.source.catalog) && has(spec.source.catalog.selector) ? [spec.source.catalog.selector] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: clusterextensions.mirrorgate.io
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - olm.operatorframework.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterextensions
    scope: Cluster
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
    name: no-new-reference
  name: unchanged.patterns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - patterns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: patterns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - patterns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: audit.patterns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - patterns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: request.name == 'patterns-operator-config'
    name: by-name
  name: configmaps.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - mirrorgate
      - kube-system
    - key: openshift.io/run-level
      operator: NotIn
      values:
      - "0"
      - "1"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - configmaps
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: gitrepositories.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - gitrepositories
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: ocirepositories.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - ocirepositories
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: helmrepositories.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - helmrepositories
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: helmreleases.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - helm.toolkit.fluxcd.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - helmreleases
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: resolutionrequests.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - resolution.tekton.dev
    apiVersions:
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - resolutionrequests
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: tasks.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - tekton.dev
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - tasks
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: stepactions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - tekton.dev
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - stepactions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: pipelines.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - tekton.dev
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - pipelines
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: taskruns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - tekton.dev
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - taskruns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: pipelineruns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - tekton.dev
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - pipelineruns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: revisions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - serving.knative.dev
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - revisions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: datavolumes.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - cdi.kubevirt.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - datavolumes
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: builds.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - build.openshift.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - builds
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: shipwrightbuilds.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - shipwright.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - builds
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
      != oldObject.spec
    name: new-spec
  name: shipwrightbuildruns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - shipwright.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - buildruns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: wasmplugins.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - extensions.istio.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - wasmplugins
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: k3shelmcharts.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - helm.cattle.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - helmcharts
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: mirrorgate
  name: mirrorgate
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
    name: not-a-new-dependency
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) ? [[spec.source, has(spec.sourceNamespace) ? spec.sourceNamespace : '']] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: subscriptions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - operators.coreos.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - subscriptions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
    name: not-a-new-dependency
  name: audit.subscriptions.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - operators.coreos.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - subscriptions
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
    name: not-a-status-write
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: applications.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applications
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
    name: not-a-status-write
  name: audit.applications.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - applications
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) && has(spec.source.catalog) && has(spec.source.catalog.selector) ? [spec.source.catalog.selector] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: clusterextensions.mirrorgate.io
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - olm.operatorframework.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterextensions
    scope: Cluster
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
    name: new-reference
  name: patterns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - patterns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: "!has(object.metadata.deletionTimestamp)"
    name: not-being-deleted
  name: audit.patterns.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - patterns
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: request.name == 'mirrorgate'
    name: by-name
  name: config.mirrorgate.io
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - mirrorgate
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - configmaps
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 3
