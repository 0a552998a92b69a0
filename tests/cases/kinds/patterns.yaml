cases:
  - name: every repository and parameter
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: patterns-operator}
      spec:
        gitSpec:
          targetRepo: https://github.com/validatedpatterns/target
          originRepo: https://github.com/validatedpatterns/origin
        multiSourceConfig:
          helmRepoUrl: https://charts.validatedpatterns.io
          clusterGroupGitRepoUrl: https://github.com/validatedpatterns/clustergroup-chart
        extraParameters:
          - {name: acm.source, value: redhat-operators}
          - {name: job.image, value: "quay.io/shop/job:4"}
          - {name: common, value: "https://github.com/validatedpatterns/common"}
    results:
      - {path: /spec/gitSpec/targetRepo, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/target"}
      - {path: /spec/gitSpec/originRepo, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/origin"}
      - {path: /spec/multiSourceConfig/helmRepoUrl, code: repository-mapped, outcome: rewritten, to: "quay.example:443/mirror/validatedpatterns"}
      - {path: /spec/multiSourceConfig/clusterGroupGitRepoUrl, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/clustergroup-chart"}
      - {path: /spec/extraParameters/0/value, code: catalog-mirrored, outcome: rewritten, to: cs-redhat-operator-index-v4-22}
      - {path: /spec/extraParameters/1/value, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/job:4"}
      - {path: /spec/extraParameters/2/value, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/common"}

  - name: the chart repository is added where its absence means the public one
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: patterns-operator}
      spec:
        gitSpec: {targetRepo: "https://git.corp.example/shop/pattern"}
    results:
      - {path: /spec/gitSpec/targetRepo, code: reachable, outcome: unchanged}
      - {path: /spec/multiSourceConfig/helmRepoUrl, code: repository-mapped, outcome: rewritten, to: "quay.example:443/mirror/validatedpatterns"}

  - name: with multi-source off, no chart repository is added
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: patterns-operator}
      spec:
        gitSpec: {targetRepo: "https://gitlab.com/shop/pattern"}
        multiSourceConfig: {enabled: false}
    results:
      - {path: /spec/gitSpec/targetRepo, code: repository-unmapped, outcome: uncovered}

  - name: a dead catalog in a parameter is rejected
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: patterns-operator}
      spec:
        multiSourceConfig: {enabled: false}
        extraParameters: [{name: grafana.source, value: community-operators}]
    results:
      - {path: /spec/extraParameters/0/value, code: catalog-disabled, outcome: denied}

  - name: its token does not go to the mirror
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: shop}
      spec:
        multiSourceConfig: {enabled: false}
        gitSpec: {targetRepo: "https://github.com/validatedpatterns/shop", tokenSecret: github}
    results:
      - {path: /spec/gitSpec/targetRepo, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop"}

  - name: mirrorSecrets replaces the token of both URLs
    config: {mirrorSecrets: [{mirror: "https://git.corp.example", kinds: [patterns], secret: corp}]}
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: shop}
      spec:
        multiSourceConfig: {enabled: false}
        gitSpec: {targetRepo: "https://github.com/validatedpatterns/shop", originRepo: "https://github.com/validatedpatterns/shop", tokenSecret: github}
    results:
      - {path: /spec/gitSpec/targetRepo, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop"}
      - {path: /spec/gitSpec/originRepo, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop"}
    writes: {/spec/gitSpec/tokenSecret: corp}

  - name: the mirror's token does not go to a URL that stays outside
    config: {mirrorSecrets: [{mirror: "https://git.corp.example", kinds: [patterns], secret: corp}]}
    object:
      apiVersion: gitops.hybrid-cloud-patterns.io/v1alpha1
      kind: Pattern
      metadata: {name: shop, namespace: shop}
      spec:
        multiSourceConfig: {enabled: false}
        gitSpec: {targetRepo: "https://gitlab.com/a/b", originRepo: "https://github.com/validatedpatterns/shop", tokenSecret: github}
    results:
      - {path: /spec/gitSpec/targetRepo, code: repository-unmapped, outcome: uncovered}
      - {path: /spec/gitSpec/originRepo, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop"}
