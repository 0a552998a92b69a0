# The built-in kinds. declaration.rs describes the keys, and traits.rs and field_traits.rs those under `traits`.
# In a path, `a.{b,c}` stands for `a.b` and `a.c`. Of several fields with one path, the first that fits a value counts.
# The order is that of the webhook entries. docs/development.md says how to add one.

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
    failsClosed:
      references: >-
        has(spec.source) ? [[spec.source, has(spec.sourceNamespace) ? spec.sourceNamespace : '']] : []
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
    # A sync repeats the sources of the spec. The API server cannot search a text or tree of Helm values, so any change
    # of those counts. So does any of very many or very long parameters, which would cost it too much to search.
    failsClosed:
      references: >-
        ((has(spec.source) ? [spec.source] : []) + (has(spec.sources) ? spec.sources : [])
        + (has(spec.sourceHydrator) ? spec.sourceHydrator.map(key, spec.sourceHydrator[key]) : [])
        + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.source) ? [o.operation.sync.source] : [])
        + (has(o.operation) && has(o.operation.sync) && has(o.operation.sync.sources) ? o.operation.sync.sources : [])
        ).map(s, has(s.repoURL) && s.repoURL != '', [
        s.repoURL, has(s.chart) ? s.chart : '',
        has(s.kustomize) && has(s.kustomize.images) ? s.kustomize.images : '',
        !has(s.helm) || !has(s.helm.parameters) ? dyn([]) : size(s.helm.parameters) > 50 ? s.helm.parameters
        : s.helm.parameters.filter(p, has(p.name) && has(p.value) && type(p.value) == string
        && (size(p.name) + size(p.value) > 200 || p.value.matches('/|[.][A-Za-z]')
        || p.name.matches('(?i)(source|catalog|namespace)$'))),
        has(s.helm) && has(s.helm.values) ? s.helm.values : '',
        has(s.helm) && has(s.helm.valuesObject) ? s.helm.valuesObject : ''])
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
    failsClosed:
      references: "has(spec.sourceRepos) ? spec.sourceRepos : []"
      # A source that is taken away must take its mirror along.
      orIf: >-
        oldObject != null && has(oldObject.metadata.annotations) && 'mirrorgate.io/original' in oldObject.metadata.annotations
        && stored.exists(source, !(source in sent))
    # Permissions go before what needs them, and inputs before what they produce.
    repointOrder: 1

- key: applicationSets
  group: argoproj.io
  kind: ApplicationSet
  plural: applicationsets
  # Argo CD nests generators two deep at most.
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
    takesShortSshUrls: true
    version: v1alpha1
    metricLabel: ApplicationSet
    listsAreSets: true
    rules: applicationSet
    reads: [spec]
    dropsQuery: true
    # The generators count as a whole, since one may pass a URL to another. Only RollingSync has its template rewritten.
    failsClosed:
      references: >-
        (has(spec.generators) ? spec.generators : []).map(g, has(g.git) || has(g.matrix) || has(g.merge),
        has(g.git) && has(g.git.repoURL) ? g.git.repoURL : g)
        + (has(spec.strategy) && has(spec.strategy.type) && spec.strategy.type == 'RollingSync'
        && has(spec.template) && has(spec.template.spec)
        ? (has(spec.generators) ? spec.generators : []).filter(g, !has(g.git) || has(g.git.template) || has(g.git.values))
        + ((has(spec.template.spec.source) ? [spec.template.spec.source] : [])
        + (has(spec.template.spec.sources) ? spec.template.spec.sources : [])).map(s, dyn([
        has(s.repoURL) ? s.repoURL : '', has(s.chart) ? s.chart : '',
        has(s.kustomize) ? s.kustomize : '', has(s.helm) ? s.helm : '']))
        : [])
    repointOrder: 4

- key: clusterExtensions
  group: olm.operatorframework.io
  kind: ClusterExtension
  plural: clusterextensions
  scope: Cluster
  fields:
    - path: spec.source.catalog.selector
      holds: catalogSelector
      beside: {package: packageName, channel: channels, version: version}
  traits:
    reserved: true
    version: v1
    metricLabel: ClusterExtension
    listsAreSets: true
    installed: status.install.bundle.name
    rejects: true
    failsClosed:
      references: >-
        has(spec.source) && has(spec.source.catalog) && has(spec.source.catalog.selector)
        ? [spec.source.catalog.selector] : []
    repointOrder: 7

- key: catalogSources
  group: operators.coreos.com
  kind: CatalogSource
  plural: catalogsources
  fields:
    - {path: spec.image, holds: catalogImage}
    # OLM fills this in, and writes it over the image.
    - {path: 'metadata.annotations["olm.catalogImageTemplate"]', holds: catalogImage, traits: {isCatalogTemplate: true}}
  traits:
    reserved: true
    version: v1alpha1
    metricLabel: CatalogSource
    onlyWith: catalogs.rewriteImages
    owner: marketplaceOperator
    changeRestarts: true
    failsClosed:
      references: "has(spec.image) ? [spec.image] : []"
    conditions:
      - name: not-the-marketplace-operator
        expression: "!request.userInfo.username.endsWith(':marketplace-operator')"

- key: patterns
  group: gitops.hybrid-cloud-patterns.io
  kind: Pattern
  plural: patterns
  fields:
    # Without a Secret, a URL may move to another protocol.
    - {path: &pattern-urls "spec.gitSpec.{targetRepo,originRepo}", holds: git, secret: tokenSecret, traits: {when: {tokenSecret: [set]}}}
    - {path: *pattern-urls, holds: git}
    - {path: spec.multiSourceConfig.clusterGroupGitRepoUrl, holds: git}
  traits:
    reserved: true
    takesShortSshUrls: true
    version: v1alpha1
    metricLabel: Pattern
    listsAreSets: true
    dropsQuery: true
    rules: pattern
    reads: [spec]
    rejects: true
    # A Pattern that names no chart repository has the public one.
    failsClosed:
      references: >-
        (has(spec.gitSpec) ? ['targetRepo', 'originRepo'].map(key, key in spec.gitSpec, spec.gitSpec[key]) : [])
        + ['enabled', 'helmRepoUrl', 'clusterGroupGitRepoUrl'].map(key,
        dyn([dyn(key), has(spec.multiSourceConfig) && key in spec.multiSourceConfig ? spec.multiSourceConfig[key] : '']))
        + (has(spec.extraParameters) ? spec.extraParameters : [])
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

# Flux. Its Kustomizations compare with a dry run on the server, so a rewrite is no drift.

- key: gitRepositories
  group: source.toolkit.fluxcd.io
  kind: GitRepository
  plural: gitrepositories
  fields:
    - path: spec.url
      holds: git
      secret: secretRef.name
      traits:
        boundBy: &flux-bonds {provider: ["!generic"], proxySecretRef: [set]}

- key: ociRepositories
  group: source.toolkit.fluxcd.io
  kind: OCIRepository
  plural: ocirepositories
  fields:
    - path: spec.url
      holds: image
      prefix: oci://
      secret: secretRef.name
      traits:
        versions: [ref.digest, ref.semver, ref.tag]
        fluxRange: [ref.semver, ref.semverFilter]
        verifiedIf: verify
        untaggedIsLatest: true
        certSecret: certSecretRef.name
        boundBy: *flux-bonds
        notes:
          insecure: &insecure it sets insecure, so the mirror would be asked over plain HTTP; remove that

- key: helmRepositories
  group: source.toolkit.fluxcd.io
  kind: HelmRepository
  plural: helmrepositories
  fields:
    - path: spec.url
      holds: chart
      registryPrefix: oci://
      secret: secretRef.name
      traits: {registryType: type, certSecret: certSecretRef.name, boundBy: *flux-bonds, notes: {insecure: *insecure}}

- key: helmReleases
  group: helm.toolkit.fluxcd.io
  kind: HelmRelease
  plural: helmreleases
  fields: []
  traits: {rules: helmRelease, reads: [spec]}

# Image automation would commit the mirror's name to Git.
- key: imageRepositories
  group: image.toolkit.fluxcd.io
  kind: ImageRepository
  plural: imagerepositories
  fields:
    - path: spec.image
      holds: image
      secret: secretRef.name
      traits: {certSecret: certSecretRef.name, boundBy: *flux-bonds, notes: {insecure: *insecure}}
  traits: {optIn: true}

# Tekton. Every remote reference becomes a ResolutionRequest, which is created once and never compared.

- key: resolutionRequests
  group: resolution.tekton.dev
  kind: ResolutionRequest
  plural: resolutionrequests
  immutable: true
  fields: []
  traits: {version: v1beta1, rules: resolutionRequest, reads: [spec]}

- {key: tasks, group: tekton.dev, kind: Task, plural: tasks, fields: [], traits: &tekton {rules: tekton, reads: [spec]}}
- {key: stepActions, group: tekton.dev, kind: StepAction, plural: stepactions, fields: [], traits: *tekton}
- {key: pipelines, group: tekton.dev, kind: Pipeline, plural: pipelines, fields: [], traits: *tekton}
- {key: taskRuns, group: tekton.dev, kind: TaskRun, plural: taskruns, immutable: true, fields: [], traits: *tekton}
- key: pipelineRuns
  group: tekton.dev
  kind: PipelineRun
  plural: pipelineruns
  immutable: true
  fields: []
  traits: *tekton

# Knative. A Service's Configuration is compared and updated. A Revision is compared only if its template names it.

- key: revisions
  group: serving.knative.dev
  kind: Revision
  plural: revisions
  immutable: true
  fields:
    - path: spec.{containers,initContainers}[*].image
      holds: image
      traits:
        pulledBy: controllerThenNode
        # The controller looks up neither a digest nor these hosts, so the Pod's rewrite is in time.
        unless: &not-looked-up {.: ["**@**", kind.local/**, ko.local/**, dev.local/**], imagePullPolicy: [never]}
    - {path: "spec.{containers,initContainers}[*].image", holds: podImage}
  traits: {owner: knativeConfiguration}

- key: knativeServices
  group: serving.knative.dev
  kind: Service
  plural: services
  admit: false
  fields: &knative-template
    - path: spec.template.spec.{containers,initContainers}[*].image
      holds: image
      traits:
        fixed: {in: revisions}
        pulledBy: controllerThenNode
        unless: *not-looked-up
        # A named template cannot change without a new name.
        notEditedIf: &named-template {../../../metadata.name: [set]}
    - path: spec.template.spec.{containers,initContainers}[*].image
      holds: podImage
      traits: {notEditedIf: *named-template}

- key: knativeConfigurations
  group: serving.knative.dev
  kind: Configuration
  plural: configurations
  admit: false
  fields: *knative-template

# CDI and KubeVirt. A VirtualMachine creates its DataVolumes once, and never compares them.

- key: dataVolumes
  group: cdi.kubevirt.io
  kind: DataVolume
  plural: datavolumes
  immutable: true
  fields:
    - path: spec.source.registry.url
      holds: podImage
      prefix: docker://
      traits: &pulled-by-node {when: {.: [docker://**], pullMethod: [node]}}
    - path: spec.source.registry.url
      holds: image
      prefix: docker://
      secret: secretRef
      traits:
        when: &from-registry {.: [docker://**]}
        untaggedIsLatest: true
        notes: &cdi-ca {certConfigMap: "its certConfigMap has to hold the mirror's CA"}
    - path: spec.source.http.url
      holds: url
      secret: secretRef
      traits: {boundBy: &headers {extraHeaders: [set], secretExtraHeaders: [set]}, notes: *cdi-ca}

- key: virtualMachines
  group: kubevirt.io
  kind: VirtualMachine
  plural: virtualmachines
  admit: false
  fields:
    - {path: "spec.template.spec.{volumes[*].containerDisk,domain.firmware.kernelBoot.container}.image", holds: podImage}
    - {path: "spec.dataVolumeTemplates[*].spec.source.registry.url", holds: podImage, prefix: docker://, traits: *pulled-by-node}
    - path: spec.dataVolumeTemplates[*].spec.source.registry.url
      holds: image
      prefix: docker://
      secret: secretRef
      traits: {fixed: {in: dataVolumes}, when: *from-registry, untaggedIsLatest: true, notes: *cdi-ca}
    - path: spec.dataVolumeTemplates[*].spec.source.http.url
      holds: url
      secret: secretRef
      traits: {fixed: {in: dataVolumes}, boundBy: *headers, notes: *cdi-ca}

- key: virtualMachineInstances
  group: kubevirt.io
  kind: VirtualMachineInstance
  plural: virtualmachineinstances
  admit: false
  fields:
    - {path: "spec.{volumes[*].containerDisk,domain.firmware.kernelBoot.container}.image", holds: podImage}

# It polls the registry by itself, and the SSP operator recreates one whose spec differs from its own.
- key: dataImportCrons
  group: cdi.kubevirt.io
  kind: DataImportCron
  plural: dataimportcrons
  admit: false
  fields:
    - {path: spec.template.spec.source.registry.url, holds: podImage, prefix: docker://, traits: *pulled-by-node}
    - path: spec.template.spec.source.registry.url
      holds: image
      prefix: docker://
      traits:
        fixed: inGit
        when: *from-registry
        untaggedIsLatest: true
        notes: &old-secret {secretRef: "its secretRef is for the old host, so change that too"}

# Builds. No path here leads to `output`, which is pushed to.

- key: builds
  group: build.openshift.io
  kind: Build
  plural: builds
  immutable: true
  fields:
    - path: spec.source.git.uri
      holds: git
      secret: ../sourceSecret.name
      traits: {boundBy: &proxies {httpProxy: [set], httpsProxy: [set]}}
    - &build-inputs
      path: spec.{strategy.dockerStrategy,strategy.sourceStrategy,strategy.customStrategy,source.images[*]}.from.name
      holds: image
      traits: &imported {fixed: inGit, when: {kind: [dockerimage]}, pulledBy: clientWithMirrorSets}

- key: buildConfigs
  group: build.openshift.io
  kind: BuildConfig
  plural: buildconfigs
  admit: false
  fields:
    - path: spec.source.git.uri
      holds: git
      secret: ../sourceSecret.name
      traits: {fixed: {in: builds}, boundBy: *proxies}
    - *build-inputs

- key: shipwrightBuilds
  group: shipwright.io
  kind: Build
  plural: builds
  fields:
    - {path: spec.source.git.url, holds: git, secret: cloneSecret}
    # As v1alpha1 has it.
    - {path: spec.source.url, holds: git, secret: credentials.name}

- key: shipwrightBuildRuns
  group: shipwright.io
  kind: BuildRun
  plural: buildruns
  immutable: true
  fields:
    - {path: spec.build.spec.source.git.url, holds: git, secret: cloneSecret}
    - {path: spec.buildSpec.source.url, holds: git, secret: credentials.name}

# Others that are admitted.

- key: wasmPlugins
  group: extensions.istio.io
  kind: WasmPlugin
  plural: wasmplugins
  fields:
    - {path: spec.url, holds: url, traits: {when: &from-web {.: [http://**, https://**]}}}
    - {path: spec.url, holds: image, prefix: oci://, secret: imagePullSecret, traits: {untaggedIsLatest: true}}
    - {path: spec.url, holds: image, secret: imagePullSecret, traits: {untaggedIsLatest: true, prefixBeforePort: oci://}}
  traits: {owner: anyController}

- key: k3sHelmCharts
  group: helm.cattle.io
  kind: HelmChart
  plural: helmcharts
  fields:
    - path: spec.repo
      holds: chart
      beside: {chart: chart, version: version}
      secret: authSecret.name
      traits:
        unless: {chartContent: [set], chart: ["*://**"]}
        registryGoesInChart: true
        notes: &k3s-transport
          plainHTTP: it sets plainHTTP, so the mirror would be asked over plain HTTP; remove that
          repoCA: its repoCA has to hold the mirror's CA
          repoCAConfigMap: its repoCAConfigMap has to hold the mirror's CA
    - path: spec.chart
      holds: image
      prefix: oci://
      secret: dockerRegistrySecret.name
      traits:
        when: {.: [oci://**]}
        unless: {chartContent: [set]}
        versions: [version]
        boundBy: {authSecret: [set]}
        notes: *k3s-transport
    - path: spec.chart
      holds: url
      secret: authSecret.name
      # k3s serves its own charts, and fills its address in.
      traits: {when: *from-web, unless: {chartContent: [set], .: ["https://%{**"]}, notes: *k3s-transport}
  traits: {rules: k3sChart}

# On OpenShift, catalogd follows the mirror sets already.
- key: clusterCatalogs
  group: olm.operatorframework.io
  kind: ClusterCatalog
  plural: clustercatalogs
  scope: Cluster
  fields:
    - {path: spec.source.image.ref, holds: catalogImage}
  traits: {optIn: true, owner: clusterOlmOperator}

# Kinds whose images become Pods. Argo Workflows first asks the registry about a container that has no command.

- key: workflows
  group: argoproj.io
  kind: Workflow
  plural: workflows
  admit: false
  fields: &workflow
    - path: &workflow-images spec.{templates[*],templateDefaults}.{container,script,initContainers[*],sidecars[*],containerSet.containers[*]}.image
      holds: podImage
      traits: &with-command {when: {command: [set]}}
    - {path: *workflow-images, holds: image, traits: &looked-up {fixed: inGit, pulledBy: controllerThenNode}}
    - path: spec.{arguments,templates[*].inputs}.artifacts[*].git.repo
      holds: git
      traits: &artifact
        fixed: inGit
        notes:
          auth: its auth is for the old host, so change that too
          headers: its headers may hold credentials for the old host; if so, change them too
          passwordSecret: its passwordSecret is for the old host, so change that too
          sshPrivateKeySecret: its sshPrivateKeySecret is for the old host, so change that too
    - {path: "spec.{arguments,templates[*].inputs}.artifacts[*].http.url", holds: url, traits: *artifact}

- {key: workflowTemplates, group: argoproj.io, kind: WorkflowTemplate, plural: workflowtemplates, admit: false, fields: *workflow}

- key: clusterWorkflowTemplates
  group: argoproj.io
  kind: ClusterWorkflowTemplate
  plural: clusterworkflowtemplates
  scope: Cluster
  admit: false
  fields: *workflow

- key: cronWorkflows
  group: argoproj.io
  kind: CronWorkflow
  plural: cronworkflows
  admit: false
  fields:
    - path: &cron-images spec.workflowSpec.{templates[*],templateDefaults}.{container,script,initContainers[*],sidecars[*],containerSet.containers[*]}.image
      holds: podImage
      traits: *with-command
    - {path: *cron-images, holds: image, traits: *looked-up}
    - {path: "spec.workflowSpec.{arguments,templates[*].inputs}.artifacts[*].git.repo", holds: git, traits: *artifact}
    - {path: "spec.workflowSpec.{arguments,templates[*].inputs}.artifacts[*].http.url", holds: url, traits: *artifact}

- key: servingRuntimes
  group: serving.kserve.io
  kind: ServingRuntime
  plural: servingruntimes
  admit: false
  fields: &runtime
    - {path: "spec.{containers,workerSpec.containers}[*].image", holds: podImage}

- key: clusterServingRuntimes
  group: serving.kserve.io
  kind: ClusterServingRuntime
  plural: clusterservingruntimes
  scope: Cluster
  admit: false
  fields: *runtime

# A model in a registry becomes a container or a volume, but for oci+fetch://, which ORAS pulls.
- key: inferenceServices
  group: serving.kserve.io
  kind: InferenceService
  plural: inferenceservices
  admit: false
  fields:
    - path: &models spec.{predictor,transformer,explainer}.{storageUri,*.storageUri,storageUris[*].uri}
      holds: podImage
      prefix: oci://
      traits: &oci {when: {.: [oci://**]}}
    - {path: *models, holds: podImage, prefix: oci+modelcar://, traits: &modelcar {when: {.: [oci+modelcar://**]}}}
    - {path: *models, holds: podImage, prefix: oci+native://, traits: &native {when: {.: [oci+native://**]}}}
    - path: *models
      holds: image
      prefix: oci+fetch://
      traits: &fetched {fixed: inGit, when: {.: [oci+fetch://**]}, untaggedIsLatest: true}
    - {path: *models, holds: url, traits: &downloaded {fixed: inGit, when: *from-web}}
    - {path: "spec.{predictor,transformer,explainer}.model.image", holds: podImage}

- key: llmInferenceServices
  group: serving.kserve.io
  kind: LLMInferenceService
  plural: llminferenceservices
  admit: false
  fields:
    - {path: spec.model.uri, holds: podImage, prefix: oci://, traits: *oci}
    - {path: spec.model.uri, holds: podImage, prefix: oci+modelcar://, traits: *modelcar}
    - {path: spec.model.uri, holds: podImage, prefix: oci+native://, traits: *native}
    - {path: spec.model.uri, holds: image, prefix: oci+fetch://, traits: *fetched}
    - {path: spec.model.uri, holds: url, traits: *downloaded}

# Kinds that are fixed only in Git.

# An import writes the ImageStream past admission.
- key: imageStreams
  group: image.openshift.io
  kind: ImageStream
  plural: imagestreams
  admit: false
  fields:
    - {path: "spec.tags[*].from.name", holds: image, traits: *imported}
    - {path: spec.dockerImageRepository, holds: image, traits: &in-git {fixed: inGit}}

# Managed clusters fetch from it too, and the hub's mirror need not be theirs.
- key: channels
  group: apps.open-cluster-management.io
  kind: Channel
  plural: channels
  admit: false
  fields:
    - {path: spec.pathname, holds: git, traits: {fixed: inGit, when: {type: [git, github]}, notes: *old-secret}}
    - {path: spec.pathname, holds: chart, traits: {fixed: inGit, when: {type: [helmrepo]}, notes: *old-secret}}

- key: clusterImageSets
  group: hive.openshift.io
  kind: ClusterImageSet
  plural: clusterimagesets
  scope: Cluster
  admit: false
  fields:
    - {path: spec.releaseImage, holds: image, traits: *in-git}

- key: helmChartRepositories
  group: helm.openshift.io
  kind: HelmChartRepository
  plural: helmchartrepositories
  scope: Cluster
  admit: false
  fields: &console-charts
    - path: spec.connectionConfig.url
      holds: chart
      traits:
        fixed: inGit
        unless: {../disabled: [set]}
        notes:
          basicAuthConfig: "its basicAuthConfig is for the old host, so change that too"
          tlsClientConfig: "its tlsClientConfig is for the old host, so change that too"

- key: projectHelmChartRepositories
  group: helm.openshift.io
  kind: ProjectHelmChartRepository
  plural: projecthelmchartrepositories
  admit: false
  fields: *console-charts

# Kinds whose references have to keep their names.

- key: crossplaneProviders
  group: pkg.crossplane.io
  kind: Provider
  plural: providers
  scope: Cluster
  admit: false
  fields: &package
    - {path: spec.package, holds: image, traits: {fixed: byImageConfig}}

- {key: crossplaneFunctions, group: pkg.crossplane.io, kind: Function, plural: functions, scope: Cluster, admit: false, fields: *package}

- key: crossplaneConfigurations
  group: pkg.crossplane.io
  kind: Configuration
  plural: configurations
  scope: Cluster
  admit: false
  fields: *package

- key: hostedClusters
  group: hypershift.openshift.io
  kind: HostedCluster
  plural: hostedclusters
  admit: false
  fields:
    - path: spec.{release,controlPlaneRelease}.image
      holds: image
      traits: {fixed: byContentSources, when: {../imageContentSources: [set]}, pulledBy: clientWithMirrorSets}
    - {path: "spec.{release,controlPlaneRelease}.image", holds: image, traits: {fixed: byContentSources}}

- key: nodePools
  group: hypershift.openshift.io
  kind: NodePool
  plural: nodepools
  admit: false
  fields:
    - {path: spec.release.image, holds: image, traits: {fixed: byContentSources, pulledBy: clientWithMirrorSets}}
