# Generated from src/webhook/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
builtIn:
- key: pods
  givesWayTo: null
  isOptIn: false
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
  isOptIn: false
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
      name: unchanged.enforce.subscriptions.mirrorgate.io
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) ? [[spec.source, has(spec.sourceNamespace) ? spec.sourceNamespace : '']] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) ? [[spec.source, has(spec.sourceNamespace) ? spec.sourceNamespace : '']] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
  isOptIn: false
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
          namespace: $RELEASE_NAMESPACE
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
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
        name: no-new-reference
      name: unchanged.enforce.applications.mirrorgate.io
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
  isOptIn: false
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
          namespace: $RELEASE_NAMESPACE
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
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.sourceRepos) ? spec.sourceRepos : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)) || oldObject != null && has(oldObject.metadata.annotations) && 'mirrorgate.io/original' in oldObject.metadata.annotations && stored.exists(source, !(source in sent))))))"
        name: no-new-reference
      name: unchanged.enforce.appprojects.mirrorgate.io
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.sourceRepos) ? spec.sourceRepos : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)) || oldObject != null && has(oldObject.metadata.annotations) && 'mirrorgate.io/original' in oldObject.metadata.annotations && stored.exists(source, !(source in sent)))))"
        name: new-reference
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
  isOptIn: false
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
          namespace: $RELEASE_NAMESPACE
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
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.generators) ? spec.generators : []).map(g, has(g.git) || has(g.matrix) || has(g.merge), has(g.git) && has(g.git.repoURL) ? g.git.repoURL : g) + (has(spec.strategy) && has(spec.strategy.type) && spec.strategy.type == 'RollingSync' && has(spec.template) && has(spec.template.spec) ? (has(spec.generators) ? spec.generators : []).filter(g, !has(g.git) || has(g.git.template) || has(g.git.values)) + ((has(spec.template.spec.source) ? [spec.template.spec.source] : []) + (has(spec.template.spec.sources) ? spec.template.spec.sources : [])).map(s, dyn([ has(s.repoURL) ? s.repoURL : '', has(s.chart) ? s.chart : '', has(s.kustomize) ? s.kustomize : '', has(s.helm) ? s.helm : ''])) : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
        name: no-new-reference
      name: unchanged.enforce.applicationsets.mirrorgate.io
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.generators) ? spec.generators : []).map(g, has(g.git) || has(g.matrix) || has(g.merge), has(g.git) && has(g.git.repoURL) ? g.git.repoURL : g) + (has(spec.strategy) && has(spec.strategy.type) && spec.strategy.type == 'RollingSync' && has(spec.template) && has(spec.template.spec) ? (has(spec.generators) ? spec.generators : []).filter(g, !has(g.git) || has(g.git.template) || has(g.git.values)) + ((has(spec.template.spec.source) ? [spec.template.spec.source] : []) + (has(spec.template.spec.sources) ? spec.template.spec.sources : [])).map(s, dyn([ has(s.repoURL) ? s.repoURL : '', has(s.chart) ? s.chart : '', has(s.kustomize) ? s.kustomize : '', has(s.helm) ? s.helm : ''])) : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
  isOptIn: false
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
          namespace: $RELEASE_NAMESPACE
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
  isOptIn: false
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
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.image) ? [spec.image] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
        name: no-new-reference
      name: unchanged.catalogsources.mirrorgate.io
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
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.image) ? [spec.image] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.image) ? [spec.image] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
        name: no-new-reference
      name: unchanged.enforce.catalogsources.mirrorgate.io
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.image) ? [spec.image] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
  isOptIn: false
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
          namespace: $RELEASE_NAMESPACE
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
      failurePolicy: Ignore
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
        name: no-new-reference
      name: unchanged.enforce.patterns.mirrorgate.io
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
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
  isOptIn: false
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
- key: gitRepositories
  givesWayTo:
    key: gitRepositories
    group: source.toolkit.fluxcd.io
    kind: GitRepository
    plural: gitrepositories
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: ociRepositories
  givesWayTo:
    key: ociRepositories
    group: source.toolkit.fluxcd.io
    kind: OCIRepository
    plural: ocirepositories
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: helmRepositories
  givesWayTo:
    key: helmRepositories
    group: source.toolkit.fluxcd.io
    kind: HelmRepository
    plural: helmrepositories
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: helmReleases
  givesWayTo:
    key: helmReleases
    group: helm.toolkit.fluxcd.io
    kind: HelmRelease
    plural: helmreleases
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: imageRepositories
  givesWayTo:
    key: imageRepositories
    group: image.toolkit.fluxcd.io
    kind: ImageRepository
    plural: imagerepositories
  isOptIn: true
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
      name: imagerepositories.mirrorgate.io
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
        - image.toolkit.fluxcd.io
        apiVersions:
        - "*"
        operations:
        - CREATE
        - UPDATE
        resources:
        - imagerepositories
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
      name: imagerepositories.mirrorgate.io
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
        - image.toolkit.fluxcd.io
        apiVersions:
        - "*"
        operations:
        - CREATE
        - UPDATE
        resources:
        - imagerepositories
        scope: Namespaced
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5
  Validating:
    needs: []
    enforce: []
    audit: []
- key: resolutionRequests
  givesWayTo:
    key: resolutionRequests
    group: resolution.tekton.dev
    kind: ResolutionRequest
    plural: resolutionrequests
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: tasks
  givesWayTo:
    key: tasks
    group: tekton.dev
    kind: Task
    plural: tasks
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: stepActions
  givesWayTo:
    key: stepActions
    group: tekton.dev
    kind: StepAction
    plural: stepactions
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: pipelines
  givesWayTo:
    key: pipelines
    group: tekton.dev
    kind: Pipeline
    plural: pipelines
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: taskRuns
  givesWayTo:
    key: taskRuns
    group: tekton.dev
    kind: TaskRun
    plural: taskruns
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: pipelineRuns
  givesWayTo:
    key: pipelineRuns
    group: tekton.dev
    kind: PipelineRun
    plural: pipelineruns
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: revisions
  givesWayTo:
    key: revisions
    group: serving.knative.dev
    kind: Revision
    plural: revisions
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: dataVolumes
  givesWayTo:
    key: dataVolumes
    group: cdi.kubevirt.io
    kind: DataVolume
    plural: datavolumes
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: builds
  givesWayTo:
    key: builds
    group: build.openshift.io
    kind: Build
    plural: builds
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: shipwrightBuilds
  givesWayTo:
    key: shipwrightBuilds
    group: shipwright.io
    kind: Build
    plural: builds
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: shipwrightBuildRuns
  givesWayTo:
    key: shipwrightBuildRuns
    group: shipwright.io
    kind: BuildRun
    plural: buildruns
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: wasmPlugins
  givesWayTo:
    key: wasmPlugins
    group: extensions.istio.io
    kind: WasmPlugin
    plural: wasmplugins
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: k3sHelmCharts
  givesWayTo:
    key: k3sHelmCharts
    group: helm.cattle.io
    kind: HelmChart
    plural: helmcharts
  isOptIn: false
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
  Validating:
    needs: []
    enforce: []
    audit: []
- key: clusterCatalogs
  givesWayTo:
    key: clusterCatalogs
    group: olm.operatorframework.io
    kind: ClusterCatalog
    plural: clustercatalogs
  isOptIn: true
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
      name: clustercatalogs.mirrorgate.io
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
        - "*"
        operations:
        - CREATE
        - UPDATE
        resources:
        - clustercatalogs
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
      name: clustercatalogs.mirrorgate.io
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
        - "*"
        operations:
        - CREATE
        - UPDATE
        resources:
        - clustercatalogs
        scope: Cluster
      sideEffects: NoneOnDryRun
      timeoutSeconds: 5
  Validating:
    needs: []
    enforce: []
    audit: []
declared:
  Namespaced:
    key: examples
    givesWayTo: null
    isOptIn: false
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
    isOptIn: false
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
