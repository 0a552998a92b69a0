# Generated from src/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
builtIn:
- key: pods
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
          - $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
          - $RELEASE_NAMESPACE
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
  Validating:
    needs:
    - setting: images.requireMirror
      default: false
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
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
          - $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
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
          - $RELEASE_NAMESPACE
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
- key: subscriptions
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
      name: subscriptions.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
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
      name: enforce.subscriptions.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
  Validating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
      name: subscriptions.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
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
      name: enforce.subscriptions.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
- key: applications
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      name: applications.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      name: enforce.applications.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
  Validating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      name: applications.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      name: enforce.applications.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
- key: appProjects
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: appprojects.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: enforce.appprojects.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: applicationSets
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: applicationsets.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: enforce.applicationsets.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: clusterExtensions
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
  Validating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
- key: catalogSources
  givesWayTo: null
  Mutating:
    needs:
    - setting: catalogs.rewriteImages
      default: false
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      name: catalogsources.mirrorgate.io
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
        - catalogsources
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      name: audit.catalogsources.mirrorgate.io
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
        - catalogsources
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      name: catalogsources.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
        - catalogsources
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      name: enforce.catalogsources.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
        - catalogsources
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5
  Validating:
    needs:
    - setting: catalogs.rewriteImages
      default: false
    enforce: []
    audit: []
- key: patterns
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: patterns.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
          path: /mutate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: enforce.patterns.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
  Validating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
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
          namespace: $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: patterns.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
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
          namespace: $RELEASE_NAMESPACE
          path: /validate
          port: 443
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      name: enforce.patterns.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - enforce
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
- key: patternsConfig
  givesWayTo: null
  Mutating:
    needs: []
    enforce:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
          - $RELEASE_NAMESPACE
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
    audit:
    - admissionReviewVersions:
      - v1
      clientConfig:
        service:
          name: mirrorgate
          namespace: $RELEASE_NAMESPACE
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
          - $RELEASE_NAMESPACE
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
  Validating:
    needs: []
    enforce: []
    audit: []
declared:
  Namespaced:
    key: examples
    givesWayTo: null
    Mutating:
      needs: []
      enforce:
      - admissionReviewVersions:
        - v1
        clientConfig:
          service:
            name: mirrorgate
            namespace: $RELEASE_NAMESPACE
            path: /mutate
            port: 443
        failurePolicy: Ignore
        matchConditions:
        - expression: "!has(object.metadata.deletionTimestamp)"
          name: not-being-deleted
        name: examples.mirrorgate.io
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
          - example.com
          apiVersions:
          - "*"
          operations:
          - CREATE
          - UPDATE
          resources:
          - examples
          scope: Namespaced
        sideEffects: NoneOnDryRun
        timeoutSeconds: 5
      audit:
      - admissionReviewVersions:
        - v1
        clientConfig:
          service:
            name: mirrorgate
            namespace: $RELEASE_NAMESPACE
            path: /mutate
            port: 443
        failurePolicy: Ignore
        matchConditions:
        - expression: "!has(object.metadata.deletionTimestamp)"
          name: not-being-deleted
        name: examples.mirrorgate.io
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
          - example.com
          apiVersions:
          - "*"
          operations:
          - CREATE
          - UPDATE
          resources:
          - examples
          scope: Namespaced
        sideEffects: NoneOnDryRun
        timeoutSeconds: 5
    Validating:
      needs: []
      enforce: []
      audit: []
  Cluster:
    key: examples
    givesWayTo: null
    Mutating:
      needs: []
      enforce:
      - admissionReviewVersions:
        - v1
        clientConfig:
          service:
            name: mirrorgate
            namespace: $RELEASE_NAMESPACE
            path: /mutate
            port: 443
        failurePolicy: Ignore
        matchConditions:
        - expression: "!has(object.metadata.deletionTimestamp)"
          name: not-being-deleted
        name: examples.mirrorgate.io
        objectSelector:
          matchExpressions:
          - key: mirrorgate.io/mode
            operator: NotIn
            values:
            - "off"
        reinvocationPolicy: IfNeeded
        rules:
        - apiGroups:
          - example.com
          apiVersions:
          - "*"
          operations:
          - CREATE
          - UPDATE
          resources:
          - examples
          scope: Cluster
        sideEffects: NoneOnDryRun
        timeoutSeconds: 5
      audit:
      - admissionReviewVersions:
        - v1
        clientConfig:
          service:
            name: mirrorgate
            namespace: $RELEASE_NAMESPACE
            path: /mutate
            port: 443
        failurePolicy: Ignore
        matchConditions:
        - expression: "!has(object.metadata.deletionTimestamp)"
          name: not-being-deleted
        name: examples.mirrorgate.io
        objectSelector:
          matchExpressions:
          - key: mirrorgate.io/mode
            operator: NotIn
            values:
            - "off"
        reinvocationPolicy: IfNeeded
        rules:
        - apiGroups:
          - example.com
          apiVersions:
          - "*"
          operations:
          - CREATE
          - UPDATE
          resources:
          - examples
          scope: Cluster
        sideEffects: NoneOnDryRun
        timeoutSeconds: 5
    Validating:
      needs: []
      enforce: []
      audit: []
always:
  Mutating: []
  Validating:
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: mirrorgate
        namespace: $RELEASE_NAMESPACE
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
        - $RELEASE_NAMESPACE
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
