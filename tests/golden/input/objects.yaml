# Every admitted kind, then templates, then references that the webhook never sees.
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  initContainers:
    - {name: rule, image: "ubi9:9.6"}
  containers:
    - name: root
      image: nginx:1.27 # a comment stays
      env:
        - {name: WORKER_IMAGE, value: "quay.io/shop/worker:2"}
    - {name: mirror-set, image: 'ghcr.io/kyverno/kyverno:v1.15.0'}
    - {name: moved, image: old.corp.example/mirror/shop/api:1}
    - {name: mirrored, image: quay.example:443/mirror/shop/api:1}
    - {name: reachable, image: registry.corp.example/shop/api:1}
    - {name: never, image: quay.io/shop/local:1, imagePullPolicy: Never}
    - {name: invalid, image: "quay.io/Shop/API:1"}
  volumes:
    - {name: model, image: {reference: quay.io/shop/model:3}}
---
apiVersion: v1
kind: Pod
metadata:
  name: database
  namespace: shop
  labels: {cnpg.io/cluster: database}
spec:
  containers:
    - {name: postgres, image: ghcr.io/cloudnative-pg/postgresql:17}
---
apiVersion: v1
kind: Pod
metadata:
  name: exempt
  namespace: shop
  labels: {mirrorgate.io/mode: "off"}
spec:
  containers:
    - {name: shell, image: busybox:1.37}
---
apiVersion: v1
kind: Pod
metadata: {name: proxy, namespace: kube-system}
spec:
  containers:
    - {name: proxy, image: registry.k8s.io/kube-proxy:v1.34.0}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: trustee-operator, namespace: trustee}
spec:
  name: trustee-operator
  channel: stable
  source: redhat-operators
  sourceNamespace: openshift-marketplace
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: grafana-operator, namespace: shop}
spec: {name: grafana-operator, source: community-operators, sourceNamespace: openshift-marketplace}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: partner, namespace: shop}
spec: {name: partner, source: partner-operators, sourceNamespace: shop}
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: shop-operators, namespace: shop}
spec: {sourceType: grpc, image: quay.io/shop/index:v1}
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata: {name: pipelines}
spec:
  namespace: pipelines
  serviceAccount: {name: installer}
  source:
    sourceType: Catalog
    catalog:
      packageName: openshift-pipelines-operator-rh
      selector:
        matchLabels: {olm.operatorframework.io/metadata.name: openshift-redhat-operators}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: acm, namespace: openshift-gitops}
spec:
  project: default
  destination: {name: in-cluster, namespace: open-cluster-management}
  sources:
    - repoURL: quay.io/validatedpatterns
      chart: acm
      targetRevision: 0.1.*
      helm:
        parameters:
          - {name: acm.mce_operator.source, value: redhat-operators}
        valuesObject:
          job: {image: quay.io/shop/job:4}
        values: |
          operator:
            catalog: certified-operators
          origin: https://github.com/validatedpatterns/common.git
    - repoURL: git@github.com:validatedpatterns/shop.git
      path: deploy
      kustomize:
        images: ["redis:7", "api=quay.io/shop/api:2", "web=*:3"]
    - repoURL: https://reader:hunter2@gitlab.com/shop/values.git
      ref: values
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: shop, namespace: openshift-gitops}
spec:
  sourceRepos:
    - https://github.com/validatedpatterns/*
    - "!https://github.com/validatedpatterns/secret"
    - https://gitlab.com/shop/*
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shops, namespace: openshift-gitops}
spec:
  generators:
    - git: {repoURL: https://github.com/validatedpatterns/shops, revision: main}
    - matrix:
        generators:
          - git: {repoURL: https://github.com/elsewhere/regions, revision: main}
          - clusters: {}
  template:
    metadata: {name: "{{name}}"}
    spec:
      project: shop
      destination: {server: "{{server}}"}
      sources:
        - {repoURL: https://github.com/validatedpatterns/shops, path: "{{path}}"}
        - {repoURL: "{{url}}", path: extras}
---
apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
kind: Pattern
metadata: {name: shop, namespace: patterns-operator}
spec:
  clusterGroupName: hub
  gitSpec:
    targetRepo: https://github.com/validatedpatterns/shop
    targetRevision: main
  multiSourceConfig:
    enabled: true
  extraParameters:
    - {name: clusterGroup.subscriptions.acm.source, value: redhat-operators}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: patterns-operator-config, namespace: patterns-operator}
data:
  gitops.channel: gitops-1.21
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  template:
    spec:
      containers:
        - name: api
          image: quay.io/shop/api:2
          command: [sh, -c, "curl -O https://downloads.example.com/seed.tar.gz"]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: shop}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - name: report
              image: registry.redhat.io/ubi9/ubi@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
---
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: cache, namespace: shop}
objects:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: cache}
    spec:
      template:
        spec:
          containers:
            - {name: cache, image: "memcached:1.6"}
            - {name: exporter, image: "${EXPORTER_IMAGE}"}
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: operators, namespace: policies}
spec:
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: logging}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition:
                apiVersion: operators.coreos.com/v1alpha1
                kind: Subscription
                metadata: {name: cluster-logging, namespace: openshift-logging}
                spec: {name: cluster-logging, source: redhat-operators, sourceNamespace: openshift-marketplace}
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1beta1
        kind: OperatorPolicy
        metadata: {name: gpu}
        spec:
          subscription: {name: gpu-operator-certified, source: certified-operators, sourceNamespace: openshift-marketplace}
---
apiVersion: operator.open-cluster-management.io/v1
kind: MultiClusterHub
metadata:
  name: multiclusterhub
  namespace: open-cluster-management
  annotations:
    installer.open-cluster-management.io/mce-subscription-spec: '{"source": "redhat-operators"}'
spec: {}
---
apiVersion: shop.example/v1
kind: Storefront
metadata: {name: main, namespace: shop}
spec:
  image: quay.io/shop/storefront:5
  catalogSource: redhat-operators
  repoURL: https://github.com/elsewhere/themes.git
