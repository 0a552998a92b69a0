# The built-in kinds. declaration.rs describes the keys, and traits.rs those under `traits`.
# The order is that of the webhook entries. docs/architecture.md says how to add one.

- key: pods
  group: ""
  kind: Pod
  plural: pods
  fields: []
  traits:
    reserved: true
    version: v1
    metricLabel: Pod
    rules: pod
    # Most requests are Pods, and most of a Pod is of no interest.
    reads:
      - spec.containers[*].name
      - spec.containers[*].image
      - spec.containers[*].imagePullPolicy
      - spec.initContainers[*].name
      - spec.initContainers[*].image
      - spec.initContainers[*].imagePullPolicy
      - spec.ephemeralContainers[*].name
      - spec.ephemeralContainers[*].image
      - spec.ephemeralContainers[*].imagePullPolicy
      - spec.volumes[*].name
      - spec.volumes[*].image
      - spec.runtimeClassName
      - spec.imagePullSecrets
    subresources: [ephemeralcontainers]
    changeRestarts: true
    startsTheCluster: true
    rejects: true
    rejectsOnlyWith: images.requireMirror
    probe: {containers: [{name: probe, image: localhost/probe}]}

- key: subscriptions
  group: operators.coreos.com
  kind: Subscription
  plural: subscriptions
  fields:
    - path: spec.source
      holds: catalog
      beside: {namespace: sourceNamespace, package: name, channel: channel, version: startingCSV}
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: Subscription
    installed: status.installedCSV
    owner: patternsOperator
    rejects: true
    failsClosed: true
    # OLM fails an InstallPlan for good if it cannot create a dependency's Subscription for a minute.
    conditions:
      - name: not-a-new-dependency
        expression: >-
          oldObject != null
          || !has(object.metadata.annotations) || !('olm.generated-by' in object.metadata.annotations)
    unseenIfAnnotated: olm.generated-by
    repointOrder: 6
    probe: {name: probe, source: "", sourceNamespace: ""}

- key: applications
  group: argoproj.io
  kind: Application
  plural: applications
  fields: []
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: Application
    listsAreSets: true
    rules: application
    reads: [spec, operation]
    compares: [status]
    owner: patternsOperator
    rejects: true
    failsClosed: true
    # An empty patch changes no status, so it still arrives and repairs an older object.
    conditions:
      - name: not-a-status-write
        expression: >-
          oldObject == null
          || (has(object.status) ? object.status : null) == (has(oldObject.status) ? oldObject.status : null)
          || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null)
          || (has(object.operation) && (!has(oldObject.operation) || object.operation != oldObject.operation))
    repointOrder: 5
    probe: {project: default, destination: {}}

- key: appProjects
  group: argoproj.io
  kind: AppProject
  plural: appprojects
  fields: []
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: AppProject
    listsAreSets: true
    rules: project
    reads: [spec]
    failsClosed: true
    # Permissions go before what needs them, and inputs before what they produce.
    repointOrder: 1

- key: applicationSets
  group: argoproj.io
  kind: ApplicationSet
  plural: applicationsets
  # Only generators change: the template's Applications are rewritten at birth. Argo CD nests them two deep at most.
  fields:
    - {path: "spec.generators[*].git.repoURL", holds: git}
    - {path: "spec.generators[*].matrix.generators[*].git.repoURL", holds: git}
    - {path: "spec.generators[*].matrix.generators[*].matrix.generators[*].git.repoURL", holds: git}
    - {path: "spec.generators[*].matrix.generators[*].merge.generators[*].git.repoURL", holds: git}
    - {path: "spec.generators[*].merge.generators[*].git.repoURL", holds: git}
    - {path: "spec.generators[*].merge.generators[*].matrix.generators[*].git.repoURL", holds: git}
    - {path: "spec.generators[*].merge.generators[*].merge.generators[*].git.repoURL", holds: git}
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: ApplicationSet
    listsAreSets: true
    dropsQuery: true
    failsClosed: true
    repointOrder: 4

- key: clusterExtensions
  group: olm.operatorframework.io
  kind: ClusterExtension
  plural: clusterextensions
  scope: Cluster
  fields:
    - path: spec.source.catalog.selector
      holds: catalogSelector
      beside: {package: packageName, channel: channels}
  traits:
    reserved: true
    version: v1
    metricLabel: ClusterExtension
    listsAreSets: true
    installed: status.install.bundle.name
    rejects: true
    failsClosed: true
    repointOrder: 7

- key: catalogSources
  group: operators.coreos.com
  kind: CatalogSource
  plural: catalogsources
  fields:
    - {path: spec.image, holds: catalogImage}
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: CatalogSource
    onlyWith: catalogs.rewriteImages
    owner: marketplaceOperator
    changeRestarts: true
    failsClosed: true
    conditions:
      - name: not-the-marketplace-operator
        expression: "!request.userInfo.username.endsWith(':marketplace-operator')"

- key: patterns
  group: gitops.hybrid-cloud-patterns.io
  kind: Pattern
  plural: patterns
  fields:
    - {path: spec.gitSpec.targetRepo, holds: git}
    - {path: spec.gitSpec.originRepo, holds: git}
    - {path: spec.multiSourceConfig.clusterGroupGitRepoUrl, holds: git}
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: Pattern
    listsAreSets: true
    dropsQuery: true
    rules: pattern
    reads: [spec]
    rejects: true
    failsClosed: true
    repointOrder: 3

# patterns-operator cannot start without this ConfigMap, so it is never rejected. Its Subscription is.
- key: patternsConfig
  group: ""
  kind: ConfigMap
  plural: configmaps
  fields: []
  traits:
    reserved: true
    version: v1
    name: patterns-operator-config
    entryName: configmaps
    metricLabel: ConfigMap
    rules: patternsConfig
    reads: [data]
    startsTheCluster: true
    repointOrder: 2
