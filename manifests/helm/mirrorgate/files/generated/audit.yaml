# Generated from src/webhook/install. Do not edit; run `MIRRORGATE_UPDATE_GOLDEN=1 cargo test --lib install::generated`.
account:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate-audit
    namespace: $RELEASE_NAMESPACE
role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate-audit
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    - podtemplates
    - replicationcontrollers
    - pods
    verbs:
    - list
  - apiGroups:
    - apps
    resources:
    - deployments
    - statefulsets
    - daemonsets
    - replicasets
    verbs:
    - list
  - apiGroups:
    - apps.open-cluster-management.io
    resources:
    - channels
    verbs:
    - list
  - apiGroups:
    - apps.openshift.io
    resources:
    - deploymentconfigs
    verbs:
    - list
  - apiGroups:
    - argoproj.io
    resources:
    - appprojects
    - rollouts
    - applications
    - applicationsets
    - workflows
    - workflowtemplates
    - clusterworkflowtemplates
    - cronworkflows
    verbs:
    - list
  - apiGroups:
    - batch
    resources:
    - cronjobs
    - jobs
    verbs:
    - list
  - apiGroups:
    - build.openshift.io
    resources:
    - builds
    - buildconfigs
    verbs:
    - list
  - apiGroups:
    - cdi.kubevirt.io
    resources:
    - datavolumes
    - dataimportcrons
    verbs:
    - list
  - apiGroups:
    - config.openshift.io
    resources:
    - operatorhubs
    - clusterversions
    - imagedigestmirrorsets
    - imagetagmirrorsets
    - clusterimagepolicies
    - imagepolicies
    - images
    verbs:
    - list
  - apiGroups:
    - extensions.istio.io
    resources:
    - wasmplugins
    verbs:
    - list
  - apiGroups:
    - gitops.hybrid-cloud-patterns.io
    resources:
    - patterns
    verbs:
    - list
  - apiGroups:
    - helm.cattle.io
    resources:
    - helmcharts
    verbs:
    - list
  - apiGroups:
    - helm.openshift.io
    resources:
    - helmchartrepositories
    - projecthelmchartrepositories
    verbs:
    - list
  - apiGroups:
    - helm.toolkit.fluxcd.io
    resources:
    - helmreleases
    verbs:
    - list
  - apiGroups:
    - hive.openshift.io
    resources:
    - clusterimagesets
    verbs:
    - list
  - apiGroups:
    - hypershift.openshift.io
    resources:
    - hostedclusters
    - nodepools
    verbs:
    - list
  - apiGroups:
    - image.openshift.io
    resources:
    - imagestreams
    verbs:
    - list
  - apiGroups:
    - image.toolkit.fluxcd.io
    resources:
    - imagerepositories
    verbs:
    - list
  - apiGroups:
    - kubevirt.io
    resources:
    - virtualmachines
    - virtualmachineinstances
    verbs:
    - list
  - apiGroups:
    - kyverno.io
    resources:
    - clusterpolicies
    - policies
    verbs:
    - list
  - apiGroups:
    - olm.operatorframework.io
    resources:
    - clustercatalogs
    - clusterextensions
    verbs:
    - list
  - apiGroups:
    - operator.openshift.io
    resources:
    - imagecontentsourcepolicies
    verbs:
    - list
  - apiGroups:
    - operators.coreos.com
    resources:
    - catalogsources
    - subscriptions
    verbs:
    - list
  - apiGroups:
    - packages.operators.coreos.com
    resources:
    - packagemanifests
    verbs:
    - list
  - apiGroups:
    - pkg.crossplane.io
    resources:
    - providers
    - functions
    - configurations
    verbs:
    - list
  - apiGroups:
    - policies.kyverno.io
    resources:
    - imagevalidatingpolicies
    verbs:
    - list
  - apiGroups:
    - policy.sigstore.dev
    resources:
    - clusterimagepolicies
    verbs:
    - list
  - apiGroups:
    - resolution.tekton.dev
    resources:
    - resolutionrequests
    verbs:
    - list
  - apiGroups:
    - serving.knative.dev
    resources:
    - revisions
    - services
    - configurations
    verbs:
    - list
  - apiGroups:
    - serving.kserve.io
    resources:
    - servingruntimes
    - clusterservingruntimes
    - inferenceservices
    - llminferenceservices
    verbs:
    - list
  - apiGroups:
    - shipwright.io
    resources:
    - builds
    - buildruns
    verbs:
    - list
  - apiGroups:
    - source.toolkit.fluxcd.io
    resources:
    - gitrepositories
    - ocirepositories
    - helmrepositories
    verbs:
    - list
  - apiGroups:
    - tekton.dev
    resources:
    - verificationpolicies
    - tasks
    - stepactions
    - pipelines
    - taskruns
    - pipelineruns
    verbs:
    - list
  - apiGroups:
    - ""
    resourceNames:
    - patterns-operator-config
    resources:
    - configmaps
    verbs:
    - list
  - apiGroups:
    - admissionregistration.k8s.io
    resourceNames:
    - mirrorgate
    resources:
    - mutatingwebhookconfigurations
    verbs:
    - get
  - apiGroups:
    - wgpolicyk8s.io
    resourceNames:
    - mirrorgate
    resources:
    - policyreports
    - clusterpolicyreports
    verbs:
    - list
    - create
    - patch
    - delete
binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate-audit
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: mirrorgate-audit
  subjects:
  - kind: ServiceAccount
    name: mirrorgate-audit
    namespace: $RELEASE_NAMESPACE
cronJob:
  apiVersion: batch/v1
  kind: CronJob
  metadata:
    labels:
      app.kubernetes.io/name: mirrorgate
    name: mirrorgate-audit
    namespace: $RELEASE_NAMESPACE
  spec:
    concurrencyPolicy: Forbid
    jobTemplate:
      spec:
        activeDeadlineSeconds: 1800
        backoffLimit: 1
        template:
          metadata:
            labels:
              app.kubernetes.io/name: mirrorgate-audit
          spec:
            containers:
            - args:
              - audit
              - --publish
              - --exit-zero
              - --config=/etc/mirrorgate/config/config.yaml
              image: ""
              imagePullPolicy: IfNotPresent
              name: mirrorgate
              resources:
                limits:
                  cpu: "1"
                  memory: 512Mi
                requests:
                  cpu: 50m
                  memory: 64Mi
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
            restartPolicy: Never
            securityContext:
              runAsNonRoot: true
              seccompProfile:
                type: RuntimeDefault
            serviceAccountName: mirrorgate-audit
            volumes:
            - configMap:
                name: mirrorgate
              name: config
    schedule: ""
    successfulJobsHistoryLimit: 1
