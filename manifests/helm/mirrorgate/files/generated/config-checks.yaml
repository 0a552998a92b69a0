# Generated from src/webhook/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
credentials: ^\s*(https?://[^/@]*@|([a-zA-Z+]+://)?[^/@:]+:[^/@][^@]*@)
onWords:
- "yes"
- "Yes"
- "YES"
- "on"
- "On"
- "ON"
- "y"
- "Y"
secrets:
  group: ""
  kind: Secret
  plural: secrets
builtInKeys:
- pods
- subscriptions
- applications
- appProjects
- applicationSets
- clusterExtensions
- catalogSources
- patterns
- patternsConfig
- gitRepositories
- ociRepositories
- helmRepositories
- helmReleases
- imageRepositories
- resolutionRequests
- tasks
- stepActions
- pipelines
- taskRuns
- pipelineRuns
- revisions
- knativeServices
- knativeConfigurations
- dataVolumes
- virtualMachines
- virtualMachineInstances
- dataImportCrons
- builds
- buildConfigs
- shipwrightBuilds
- shipwrightBuildRuns
- wasmPlugins
- k3sHelmCharts
- clusterCatalogs
- workflows
- workflowTemplates
- clusterWorkflowTemplates
- cronWorkflows
- servingRuntimes
- clusterServingRuntimes
- inferenceServices
- llmInferenceServices
- imageStreams
- channels
- clusterImageSets
- helmChartRepositories
- projectHelmChartRepositories
- crossplaneProviders
- crossplaneFunctions
- crossplaneConfigurations
- hostedClusters
- nodePools
reserved:
- key: pods
  group: ""
  kind: Pod
  plural: pods
- key: subscriptions
  group: operators.coreos.com
  kind: Subscription
  plural: subscriptions
- key: applications
  group: argoproj.io
  kind: Application
  plural: applications
- key: appProjects
  group: argoproj.io
  kind: AppProject
  plural: appprojects
- key: applicationSets
  group: argoproj.io
  kind: ApplicationSet
  plural: applicationsets
- key: clusterExtensions
  group: olm.operatorframework.io
  kind: ClusterExtension
  plural: clusterextensions
- key: catalogSources
  group: operators.coreos.com
  kind: CatalogSource
  plural: catalogsources
- key: patterns
  group: gitops.hybrid-cloud-patterns.io
  kind: Pattern
  plural: patterns
- key: patternsConfig
  group: ""
  kind: ConfigMap
  plural: configmaps
keysTakenInAnyCase:
- applications
- applicationsets
- appprojects
- catalogsources
- clusterextensions
- config
- configmaps
- other
- patterns
- patternsconfig
- pods
- subscriptions
keysTakenAsWritten:
- Pod
- Subscription
- Application
- AppProject
- ApplicationSet
- ClusterExtension
- CatalogSource
- Pattern
- ConfigMap
