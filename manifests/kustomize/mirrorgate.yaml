---
apiVersion: v1
kind: Namespace
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
  namespace: mirrorgate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
  namespace: mirrorgate
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - update
  resourceNames:
  - mirrorgate-tls
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - get
  resourceNames:
  - mirrorgate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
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
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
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
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  - validatingwebhookconfigurations
  verbs:
  - get
  - list
  - watch
  - update
  resourceNames:
  - mirrorgate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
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
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
  namespace: mirrorgate
data:
  config.yaml: |
    version: 1
    mode: enforce
---
apiVersion: v1
kind: Service
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
  namespace: mirrorgate
spec:
  selector:
    app.kubernetes.io/name: mirrorgate
  ports:
  - name: https
    port: 443
    targetPort: https
  - name: admin
    port: 8080
    targetPort: admin
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
  namespace: mirrorgate
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mirrorgate
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mirrorgate
    spec:
      serviceAccountName: mirrorgate
      priorityClassName: system-cluster-critical
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: mirrorgate
              topologyKey: kubernetes.io/hostname
      containers:
      - name: mirrorgate
        image: mirrorgate:0.1.0
        imagePullPolicy: IfNotPresent
        args:
        - serve
        - --namespace=mirrorgate
        - --config=/etc/mirrorgate/config/config.yaml
        - --shutdown-delay=5
        - --tls-self-managed
        ports:
        - name: https
          containerPort: 8443
        - name: admin
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /readyz
            port: admin
          periodSeconds: 2
          timeoutSeconds: 2
        livenessProbe:
          httpGet:
            path: /healthz
            port: admin
          timeoutSeconds: 5
          failureThreshold: 6
        resources:
          requests:
            cpu: 10m
            memory: 24Mi
          limits:
            cpu: "2"
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/mirrorgate/config
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: mirrorgate
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
  namespace: mirrorgate
spec:
  maxUnavailable: 2
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: mirrorgate
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
webhooks:
- name: pods.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  failurePolicy: Ignore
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
- name: subscriptions.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-new-dependency
    expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.subscriptions.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-new-dependency
    expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: applications.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-status-write
    expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.applications.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-status-write
    expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: appprojects.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.appprojects.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: applicationsets.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.applicationsets.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: clusterextensions.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Fail
- name: patterns.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.patterns.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: configmaps.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /mutate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  reinvocationPolicy: IfNeeded
  matchConditions:
  - name: by-name
    expression: request.name == 'patterns-operator-config'
  failurePolicy: Ignore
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: mirrorgate
  labels:
    app.kubernetes.io/name: mirrorgate
webhooks:
- name: subscriptions.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-new-dependency
    expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.subscriptions.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-new-dependency
    expression: >-
      oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
      in object.metadata.annotations)
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: applications.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-status-write
    expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.applications.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-a-status-write
    expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: clusterextensions.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Fail
- name: patterns.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
      - audit
- name: audit.patterns.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  objectSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: NotIn
      values:
      - "off"
  matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: mirrorgate.io/mode
      operator: In
      values:
      - audit
- name: config.mirrorgate.io
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mirrorgate
      namespace: mirrorgate
      path: /validate
      port: 443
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
  failurePolicy: Ignore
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
  matchConditions:
  - name: by-name
    expression: request.name == 'mirrorgate'
