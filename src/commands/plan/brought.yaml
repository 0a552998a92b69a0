# What well-known operators bring without naming it in their bundles. oc-mirror copies none of it.
#
# An entry applies if a manifest asks for its `package`, or has an object of its `kind` (GROUP/KIND) with all of `if` and
# none of `unless`. In those paths, a list's item is picked by its name. Then:
#
#   packages   are added from the same catalog. `channels` maps the channel that was asked for to theirs.
#   images     are added.
#   charts     are added at their newest version, if --fetch finds that. Otherwise they are by hand.
#   expects    are packages that the user subscribes to. Each is by hand, unless a manifest asks for it.
#   byHand     is what only a running cluster or the vendor can tell.
#
# `evidence` says where that was read. Red Hat's own builds were not seen.

- package: advanced-cluster-management
  packages:
    - name: multicluster-engine
      channels:
        release-2.10: stable-2.5
        release-2.11: stable-2.6
        release-2.12: stable-2.7
        release-2.13: stable-2.8
        release-2.14: stable-2.9
        release-2.15: stable-2.10
        release-2.16: stable-2.11
        release-2.17: stable-2.17
        release-5.0: stable-5.0
        release-5.1: stable-5.1
  evidence: stolostron/multiclusterhub-operator@31083c85 and each release branch, pkg/multiclusterengine/multiclusterengine.go

- kind: operator.open-cluster-management.io/MultiClusterHub
  expects: [multicluster-engine]
  evidence: stolostron/multiclusterhub-operator@31083c85, pkg/multiclusterengine/olm/v0/catalog.go, GetCatalogSource

- kind: operator.open-cluster-management.io/MultiClusterHub
  if: {spec.overrides.components.cluster-backup.enabled: true}
  expects: [redhat-oadp-operator]
  evidence: stolostron/multiclusterhub-operator@31083c85, pkg/rendering/renderer.go, GetOADPConfig

- kind: operator.open-cluster-management.io/MultiClusterHub
  if: {spec.overrides.components.cnv-mtv-integrations.enabled: true}
  expects: [mtv-operator, kubevirt-hyperconverged]
  evidence: stolostron/multiclusterhub-operator@31083c85, pkg/templates/charts/toggle/mtv-integrations

- package: patterns-operator
  images: [&pattern-catalog quay.io/validatedpatterns/pattern-ui-catalog:stable-v1]
  evidence: validatedpatterns/patterns-operator@1bf5a2c3, internal/controller/console/catalog.go, CatalogDefaultImage

# Argo CD's repo server does not start without the first.
- kind: gitops.hybrid-cloud-patterns.io/Pattern
  images: [registry.redhat.io/ubi9/ubi-minimal:latest, *pattern-catalog]
  expects: [openshift-gitops-operator]
  evidence: validatedpatterns/patterns-operator@1bf5a2c3, internal/controller/argo.go, newArgoCD, and subscription.go

# `./pattern.sh make install` names neither with a version.
- kind: gitops.hybrid-cloud-patterns.io/Pattern
  images: [quay.io/validatedpatterns/utility-container:latest]
  charts: [oci://quay.io/validatedpatterns/pattern-install]
  evidence: >-
    validatedpatterns/multicloud-gitops@b630fe8, pattern.sh;
    validatedpatterns/rhvp.cluster_utils@339cee1, roles/install_settings/tasks/resolve_overrides.yml

- package: rhods-operator
  byHand: >-
    OpenShift AI starts workbench, Ray and tuning images that its bundle does not name; add those that
    red-hat-data-services/rhoai-disconnected-install-helper lists for your version
  evidence: red-hat-data-services/rhoai-disconnected-install-helper@d277691, "Additional images" in rhoai-VERSION.md

- package: rhods-operator
  byHand: >-
    from 3.0 on, OpenShift AI makes the ingress operator install Istio, by servicemeshoperator3 at a fixed version or by
    two images of its own; add what your release of OpenShift takes
  evidence: >-
    opendatahub-io/opendatahub-operator@0c0c9913c, internal/controller/services/gateway, createGatewayClass;
    openshift/cluster-ingress-operator@0c0c64843, pkg/operator/controller/gatewayclass

- kind: datasciencecluster.opendatahub.io/DataScienceCluster
  if: {spec.components.kserve.managementState: Managed, spec.components.kserve.serving.managementState: Managed}
  expects: [servicemeshoperator, serverless-operator]
  evidence: opendatahub-io/opendatahub-operator@6d30a3241, components/kserve/kserve_controller_actions.go, checkPreConditions

- kind: datasciencecluster.opendatahub.io/DataScienceCluster
  if: {spec.components.kueue.managementState: Unmanaged}
  expects: [kueue-operator]
  evidence: opendatahub-io/opendatahub-operator@0c0c9913c, components/kueue/kueue_controller_actions.go, checkPreConditions

- kind: datasciencecluster.opendatahub.io/DataScienceCluster
  if: {spec.components.trainer.managementState: Managed}
  expects: [job-set]
  evidence: opendatahub-io/opendatahub-operator@f7dfe466b, components/trainer/trainer_controller_actions.go

- kind: dscinitialization.opendatahub.io/DSCInitialization
  if: {spec.serviceMesh.managementState: Managed}
  expects: [servicemeshoperator]
  evidence: opendatahub-io/opendatahub-operator@6d30a3241, services/servicemesh/servicemesh_support.go

# They are large, few sites want all, and Red Hat's build adds others. So none is added unasked.
- kind: hco.kubevirt.io/HyperConverged
  unless:
    spec.featureGates.enableCommonBootImageImport: false
    spec.enableCommonBootImageImport: false
    spec.workloadSources.enableCommonBootImageImport: false
  byHand: >-
    it imports boot images, such as quay.io/containerdisks/centos-stream:9 and :10, quay.io/containerdisks/fedora:latest and
    those of RHEL; mirror those that you need and name them in dataImportCronTemplates, or set enableCommonBootImageImport to false
  evidence: kubevirt/hyperconverged-cluster-operator@03da3cff7, assets/dataImportCronTemplates

- kind: kataconfiguration.openshift.io/KataConfig
  if: {spec.enablePeerPods: true}
  byHand: >-
    for peer Pods, the operator builds a VM's image with RPMs and tools that it downloads; build that outside, and set
    PODVM_IMAGE_URI or the image's ID
  evidence: openshift/sandboxed-containers-operator@d0632e5, config/peerpods/podvm/lib.sh

- kind: nvidia.com/ClusterPolicy
  expects: [nfd]
  evidence: NVIDIA/gpu-operator@a22dbf671, controllers/clusterpolicy_controller.go, which waits for the labels of Node Feature Discovery

- kind: nvidia.com/ClusterPolicy
  if: {spec.driver.version: set}
  byHand: &nvidia-driver >-
    unless the driver's version is a digest, the operator adds the node's operating system to its tag; add that image
  evidence: NVIDIA/gpu-operator@a22dbf671, controllers/object_controls.go, resolveDriverTag

- kind: nvidia.com/NVIDIADriver
  byHand: *nvidia-driver
  evidence: NVIDIA/gpu-operator@a22dbf671, api/nvidia/v1alpha1/nvidiadriver_types.go, GetImagePath

- kind: nvidia.com/ClusterPolicy
  if: {spec.gds.enabled: true}
  byHand: GPUDirect Storage has an image that the bundle does not name, and builds with RPMs from EPEL; provide both
  evidence: NVIDIA/gpu-driver-container@06a208c, rhel9/ocp_dtk_entrypoint
