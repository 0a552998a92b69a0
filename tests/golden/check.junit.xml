<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mirrorgate" tests="51" skipped="0" failures="1" errors="0">
    <testsuite name="tests/golden/input/objects.yaml" tests="51" skipped="0" errors="0" failures="1">
        <testcase name="Pod shop/web /spec/initContainers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/0/env/0/value" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/1/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/2/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/3/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/4/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/5/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/containers/6/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/web /spec/volumes/0/image/reference" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/database /spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod shop/exempt /spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pod kube-system/proxy /spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Subscription trustee/trustee-operator /spec/source" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Subscription shop/grafana-operator /spec/source" classname="tests/golden/input/objects.yaml">
            <failure message="denied community-operators: the default catalog community-operators is disabled or absent, and nothing mirrors it. Mirrored catalogs: cs-certified-operator-index-v4-22, cs-redhat-operator-index-v4-22. Mirror community-operator-index with oc-mirror and apply its CatalogSource, or set catalogs.map: {community-operators: &lt;catalog&gt;}" type="catalog-disabled">denied community-operators: the default catalog community-operators is disabled or absent, and nothing mirrors it. Mirrored catalogs: cs-certified-operator-index-v4-22, cs-redhat-operator-index-v4-22. Mirror community-operator-index with oc-mirror and apply its CatalogSource, or set catalogs.map: {community-operators: &lt;catalog&gt;}</failure>
        </testcase>
        <testcase name="Subscription shop/partner /spec/source" classname="tests/golden/input/objects.yaml"/>
        <testcase name="CatalogSource shop/shop-operators /spec/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ClusterExtension pipelines /spec/source/catalog/selector/matchLabels/olm.operatorframework.io~1metadata.name" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/0/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/0/helm/parameters/0/value" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/0/helm/valuesObject/job/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/0/helm/values#/operator/catalog" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/0/helm/values#/origin" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/1/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/1/kustomize/images/0" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/1/kustomize/images/1" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/1/kustomize/images/2" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Application openshift-gitops/acm /spec/sources/2/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="AppProject openshift-gitops/shop /spec/sourceRepos/0" classname="tests/golden/input/objects.yaml"/>
        <testcase name="AppProject openshift-gitops/shop /spec/sourceRepos/1" classname="tests/golden/input/objects.yaml"/>
        <testcase name="AppProject openshift-gitops/shop /spec/sourceRepos/2" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ApplicationSet openshift-gitops/shops /spec/generators/0/git/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ApplicationSet openshift-gitops/shops /spec/generators/1/matrix/generators/0/git/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ApplicationSet openshift-gitops/shops /spec/template/spec/sources/0/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ApplicationSet openshift-gitops/shops /spec/template/spec/sources/1/repoURL" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pattern patterns-operator/shop /spec/gitSpec/targetRepo" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pattern patterns-operator/shop /spec/multiSourceConfig/helmRepoUrl" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Pattern patterns-operator/shop /spec/extraParameters/0/value" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ConfigMap patterns-operator/patterns-operator-config /data/gitops.catalogSource" classname="tests/golden/input/objects.yaml"/>
        <testcase name="ConfigMap patterns-operator/patterns-operator-config /data/gitea.helmRepoUrl" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Deployment shop/api /spec/template/spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Deployment shop/api /spec/template/spec/containers/0/command/2" classname="tests/golden/input/objects.yaml"/>
        <testcase name="CronJob shop/report /spec/jobTemplate/spec/template/spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Template shop/cache /objects/0/spec/template/spec/containers/0/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Template shop/cache /objects/0/spec/template/spec/containers/1/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Policy policies/operators /spec/policy-templates/0/objectDefinition/spec/object-templates/0/objectDefinition/spec/source" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Policy policies/operators /spec/policy-templates/1/objectDefinition/spec/subscription/source" classname="tests/golden/input/objects.yaml"/>
        <testcase name="MultiClusterHub open-cluster-management/multiclusterhub /metadata/annotations/installer.open-cluster-management.io~1mce-subscription-spec#/source" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Storefront shop/main /spec/image" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Storefront shop/main /spec/catalogSource" classname="tests/golden/input/objects.yaml"/>
        <testcase name="Storefront shop/main /spec/repoURL" classname="tests/golden/input/objects.yaml"/>
    </testsuite>
</testsuites>
