# Generated from src/webhook/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
default:
  admissionReviewVersions:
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
validating:
  clientConfig:
    service:
      name: mirrorgate
      namespace: $RELEASE_NAMESPACE
      path: /validate
      port: 443
  reinvocationPolicy: null
builtIn:
- key: pods
  group: ""
  kind: Pod
  plural: pods
  isReserved: true
  validatesOnlyWith:
    setting: images.requireMirror
    default: false
  rule:
    apiVersions:
    - v1
    resources:
    - pods
    - pods/ephemeralcontainers
  entries:
  - alsoValidates: true
    differences:
      matchConditions: null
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
      timeoutSeconds: 3
- key: subscriptions
  group: operators.coreos.com
  kind: Subscription
  plural: subscriptions
  isReserved: true
  rule:
    apiVersions:
    - v1alpha1
  entries:
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: enforce
    alsoValidates: true
    differences:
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
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - audit
  - onlyInMode: enforce
    alsoValidates: true
    differences:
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
  - onlyInMode: audit
    alsoValidates: true
    differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject != null || !has(object.metadata.annotations) || !('olm.generated-by'
          in object.metadata.annotations)
        name: not-a-new-dependency
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
  - onlyInMode: audit
    differences:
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
  - onlyInMode: audit
    alsoValidates: true
    differences:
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
- key: applications
  group: argoproj.io
  kind: Application
  plural: applications
  isReserved: true
  rule:
    apiVersions:
    - v1alpha1
  entries:
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: enforce
    alsoValidates: true
    differences:
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : []) + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : []) + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : []) ).map(s, has(s.repoURL) && s.repoURL != '', [ s.repoURL, has(s.chart) ? s.chart : '', has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '', !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]') || p.name.matches('(?i)(source|catalog|namespace)$'))), has(s.helm) && has(s.helm.values) ? s.helm.values : '', has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - audit
  - onlyInMode: enforce
    alsoValidates: true
    differences:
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
  - onlyInMode: audit
    alsoValidates: true
    differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "oldObject == null || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))"
        name: not-a-status-write
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
  - onlyInMode: audit
    differences:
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
  - onlyInMode: audit
    alsoValidates: true
    differences:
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
- key: appProjects
  group: argoproj.io
  kind: AppProject
  plural: appprojects
  isReserved: true
  rule:
    apiVersions:
    - v1alpha1
  entries:
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: enforce
    differences:
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.sourceRepos) ? spec.sourceRepos : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)) || oldObject != null && has(oldObject.metadata.annotations) && 'mirrorgate.io/original' in oldObject.metadata.annotations && stored.exists(source, !(source in sent)))))"
        name: new-reference
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - audit
  - onlyInMode: enforce
    differences:
      name: audit.appprojects.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - audit
  - onlyInMode: audit
    differences:
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
  - onlyInMode: audit
    differences:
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
  - onlyInMode: audit
    differences:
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
- key: applicationSets
  group: argoproj.io
  kind: ApplicationSet
  plural: applicationsets
  isReserved: true
  rule:
    apiVersions:
    - v1alpha1
  entries:
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: enforce
    differences:
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.generators) ? spec.generators : []).map(g, has(g.git) || has(g.matrix) || has(g.merge), has(g.git) && has(g.git.repoURL) ? g.git.repoURL : g) + (has(spec.strategy) && has(spec.strategy.type) && spec.strategy.type == 'RollingSync' && has(spec.template) && has(spec.template.spec) ? (has(spec.generators) ? spec.generators : []).filter(g, !has(g.git) || has(g.git.template) || has(g.git.values)) + ((has(spec.template.spec.source) ? [spec.template.spec.source] : []) + (has(spec.template.spec.sources) ? spec.template.spec.sources : [])).map(s, dyn([ has(s.repoURL) ? s.repoURL : '', has(s.chart) ? s.chart : '', has(s.kustomize) ? s.kustomize : '', has(s.helm) ? s.helm : ''])) : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - audit
  - onlyInMode: enforce
    differences:
      name: audit.applicationsets.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - audit
  - onlyInMode: audit
    differences:
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
  - onlyInMode: audit
    differences:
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
  - onlyInMode: audit
    differences:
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
- key: clusterExtensions
  group: olm.operatorframework.io
  kind: ClusterExtension
  plural: clusterextensions
  isReserved: true
  rule:
    apiVersions:
    - v1
    scope: Cluster
  entries:
  - onlyInMode: enforce
    differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!([[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) && has(spec.source.catalog) && has(spec.source.catalog.selector) ? [spec.source.catalog.selector] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored))))))"
        name: no-new-reference
      name: unchanged.clusterextensions.mirrorgate.io
      namespaceSelector: null
  - onlyInMode: enforce
    alsoValidates: true
    differences:
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.source) && has(spec.source.catalog) && has(spec.source.catalog.selector) ? [spec.source.catalog.selector] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
      namespaceSelector: null
  - onlyInMode: audit
    alsoValidates: true
    differences:
      namespaceSelector: null
- key: catalogSources
  group: operators.coreos.com
  kind: CatalogSource
  plural: catalogsources
  isReserved: true
  onlyWith:
    setting: catalogs.rewriteImages
    default: false
  rule:
    apiVersions:
    - v1alpha1
  entries:
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: enforce
    differences:
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn(has(spec.image) ? [spec.image] : []))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - audit
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: audit
    differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "!request.userInfo.username.endsWith(':marketplace-operator')"
        name: not-the-marketplace-operator
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
  - onlyInMode: audit
    differences:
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
  - onlyInMode: audit
    differences:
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
- key: patterns
  group: gitops.hybrid-cloud-patterns.io
  kind: Pattern
  plural: patterns
  isReserved: true
  rule:
    apiVersions:
    - v1alpha1
  entries:
  - onlyInMode: enforce
    differences:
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
  - onlyInMode: enforce
    alsoValidates: true
    differences:
      failurePolicy: Fail
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: "[[object, oldObject].map(o, o != null && has(o.spec) ? [o.spec].map(spec, dyn((has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : []) + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key, dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : ''])) + (has(spec.extraParameters) ? spec.extraParameters : [])))[0] : [])].exists(both, both[0] != both[1] && [both[0]].exists(sent, [both[1]].exists(stored, size(sent) + size(stored) > 600 || sent.exists(reference, !(reference in stored)))))"
        name: new-reference
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - audit
  - onlyInMode: enforce
    alsoValidates: true
    differences:
      name: audit.patterns.mirrorgate.io
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: In
          values:
          - audit
  - onlyInMode: audit
    alsoValidates: true
    differences:
      namespaceSelector:
        matchExpressions:
        - key: mirrorgate.io/mode
          operator: NotIn
          values:
          - "off"
          - enforce
  - onlyInMode: audit
    differences:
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
  - onlyInMode: audit
    alsoValidates: true
    differences:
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
- key: patternsConfig
  group: ""
  kind: ConfigMap
  plural: configmaps
  isReserved: true
  rule:
    apiVersions:
    - v1
  entries:
  - differences:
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
      timeoutSeconds: 3
- key: gitRepositories
  group: source.toolkit.fluxcd.io
  kind: GitRepository
  plural: gitrepositories
  entries:
  - {}
- key: ociRepositories
  group: source.toolkit.fluxcd.io
  kind: OCIRepository
  plural: ocirepositories
  entries:
  - {}
- key: helmRepositories
  group: source.toolkit.fluxcd.io
  kind: HelmRepository
  plural: helmrepositories
  entries:
  - {}
- key: helmReleases
  group: helm.toolkit.fluxcd.io
  kind: HelmRelease
  plural: helmreleases
  entries:
  - {}
- key: imageRepositories
  group: image.toolkit.fluxcd.io
  kind: ImageRepository
  plural: imagerepositories
  isOptIn: true
  entries:
  - {}
- key: resolutionRequests
  group: resolution.tekton.dev
  kind: ResolutionRequest
  plural: resolutionrequests
  rule:
    apiVersions:
    - v1beta1
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: tasks
  group: tekton.dev
  kind: Task
  plural: tasks
  entries:
  - {}
- key: stepActions
  group: tekton.dev
  kind: StepAction
  plural: stepactions
  entries:
  - {}
- key: pipelines
  group: tekton.dev
  kind: Pipeline
  plural: pipelines
  entries:
  - {}
- key: taskRuns
  group: tekton.dev
  kind: TaskRun
  plural: taskruns
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: pipelineRuns
  group: tekton.dev
  kind: PipelineRun
  plural: pipelineruns
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: revisions
  group: serving.knative.dev
  kind: Revision
  plural: revisions
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: dataVolumes
  group: cdi.kubevirt.io
  kind: DataVolume
  plural: datavolumes
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: builds
  group: build.openshift.io
  kind: Build
  plural: builds
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: shipwrightBuilds
  group: shipwright.io
  kind: Build
  plural: builds
  entries:
  - {}
- key: shipwrightBuildRuns
  group: shipwright.io
  kind: BuildRun
  plural: buildruns
  entries:
  - differences:
      matchConditions:
      - expression: "!has(object.metadata.deletionTimestamp)"
        name: not-being-deleted
      - expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec
          != oldObject.spec
        name: new-spec
- key: wasmPlugins
  group: extensions.istio.io
  kind: WasmPlugin
  plural: wasmplugins
  entries:
  - {}
- key: k3sHelmCharts
  group: helm.cattle.io
  kind: HelmChart
  plural: helmcharts
  entries:
  - {}
- key: clusterCatalogs
  group: olm.operatorframework.io
  kind: ClusterCatalog
  plural: clustercatalogs
  isOptIn: true
  rule:
    scope: Cluster
  entries:
  - differences:
      namespaceSelector: null
declared:
  Namespaced:
    key: examples
    group: example.com
    kind: Example
    plural: examples
    entries:
    - {}
  Cluster:
    key: examples
    group: example.com
    kind: Example
    plural: examples
    rule:
      scope: Cluster
    entries:
    - differences:
        namespaceSelector: null
ownConfig:
  admissionReviewVersions:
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
