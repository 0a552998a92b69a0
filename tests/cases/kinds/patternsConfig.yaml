cases:
  - name: keys are added where their absence means an outside default
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: patterns-operator-config, namespace: patterns-operator}
    results:
      - {path: /data/gitops.catalogSource, code: catalog-mirrored, outcome: rewritten, to: cs-redhat-operator-index-v4-22}
      - {path: /data/gitea.helmRepoUrl, code: repository-mapped, outcome: rewritten, to: "quay.example:443/mirror/validatedpatterns"}

  - name: the namespace moves with a mapped catalog
    config: {catalogs: {map: {redhat-operators: patterns-operator/team-operators}}}
    facts:
      - apiVersion: operators.coreos.com/v1alpha1
        kind: CatalogSource
        metadata: {name: team-operators, namespace: patterns-operator}
        spec: {sourceType: grpc, image: "registry.corp.example/team/index:1"}
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: patterns-operator-config, namespace: patterns-operator}
      data:
        gitops.catalogSource: redhat-operators
        gitops.sourceNamespace: openshift-marketplace
        gitea.helmRepoUrl: https://charts.validatedpatterns.io
    results:
      - {path: /data/gitops.catalogSource, code: catalog-mapped, outcome: rewritten, to: team-operators}
      - {path: /data/gitea.helmRepoUrl, code: repository-mapped, outcome: rewritten, to: "quay.example:443/mirror/validatedpatterns"}
    writes: {/data/gitops.sourceNamespace: patterns-operator}

  - name: a dead catalog is not rejected, since the operator needs the ConfigMap to start
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: patterns-operator-config, namespace: patterns-operator}
      data:
        gitops.catalogSource: community-operators
        gitea.helmRepoUrl: https://charts.corp.example
    results:
      - {path: /data/gitops.catalogSource, code: catalog-disabled, outcome: uncovered}
      - {path: /data/gitea.helmRepoUrl, code: reachable, outcome: unchanged}

  - name: any other ConfigMap is never admitted
    audited: false
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: other, namespace: patterns-operator}
      data: {gitops.catalogSource: redhat-operators}
    results:
      - {path: /data/gitops.catalogSource, code: outside-catalog, outcome: uncovered, to: cs-redhat-operator-index-v4-22}
