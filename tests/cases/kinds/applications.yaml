cases:
  - name: every place that holds a source
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        source: {repoURL: "https://github.com/validatedpatterns/one"}
        sources:
          - {repoURL: "https://git.corp.example/shop/inside"}
          - {repoURL: "git@github.com:validatedpatterns/two.git"}
          - {repoURL: "https://gitlab.com/shop/unmapped"}
        sourceHydrator:
          drySource: {repoURL: "https://github.com/validatedpatterns/dry"}
          syncSource: {repoURL: "https://github.com/validatedpatterns/wet"}
      operation:
        sync:
          source: {repoURL: "https://github.com/validatedpatterns/three"}
          sources: [{repoURL: "https://github.com/validatedpatterns/four"}]
    results:
      - {path: /spec/source/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/one"}
      - {path: /spec/sources/0/repoURL, code: reachable, outcome: unchanged}
      - {path: /spec/sources/1/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/two.git"}
      - {path: /spec/sources/2/repoURL, code: repository-unmapped, outcome: uncovered}
      - {path: /spec/sourceHydrator/drySource/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/dry"}
      - {path: /spec/sourceHydrator/syncSource/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/wet"}
      - {path: /operation/sync/source/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/three"}
      - {path: /operation/sync/sources/0/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/four"}

  - name: an OCI chart keeps its form, and an HTTP chart follows repositories
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        sources:
          - {repoURL: ghcr.io/shop/charts, chart: web}
          - {repoURL: "oci://ghcr.io/shop/charts/api"}
          - {repoURL: "https://charts.validatedpatterns.io", chart: acm}
    results:
      - {path: /spec/sources/0/repoURL, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/charts"}
      - {path: /spec/sources/1/repoURL, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/charts/api"}
      - {path: /spec/sources/2/repoURL, code: repository-mapped, outcome: rewritten, to: "quay.example:443/mirror/validatedpatterns"}

  - name: a rule renames a chart
    config:
      images:
        rules: [{source: ghcr.io/shop/charts/web, mirror: "quay.example:443/mirror/charts/shop-web"}]
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        source: {repoURL: ghcr.io/shop/charts, chart: web}
    results:
      - {path: /spec/source/repoURL, code: image-rule, outcome: rewritten, to: "quay.example:443/mirror/charts"}
    writes: {/spec/source/chart: shop-web}

  - name: catalogs, images and URLs in each form of Helm values
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        destination: {name: in-cluster}
        source:
          helm:
            parameters:
              - {name: operator.source, value: redhat-operators}
              - {name: replicas, value: "2"}
            valuesObject:
              job: {image: "quay.io/shop/job:4"}
            values: |
              # Stays as it is.
              catalog: certified-operators
              origin: https://github.com/validatedpatterns/common
    results:
      - {path: /spec/source/helm/parameters/0/value, code: catalog-mirrored, outcome: rewritten, to: cs-redhat-operator-index-v4-22}
      - {path: /spec/source/helm/valuesObject/job/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/job:4"}
      - {path: /spec/source/helm/values, innerPath: /catalog, code: catalog-mirrored, outcome: rewritten, to: cs-certified-operator-index-v4-22}
      - {path: /spec/source/helm/values, innerPath: /origin, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/common"}
    writes:
      /spec/source/helm/values: |
        # Stays as it is.
        catalog: cs-certified-operator-index-v4-22
        origin: https://git.corp.example/vp/common

  - name: a catalog of another cluster stays
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        destination: {name: edge}
        source:
          helm: {valuesObject: {source: redhat-operators}}
    results:
      - {path: /spec/source/helm/valuesObject/source, code: catalog-other-cluster, outcome: unchanged}

  - name: a dead catalog in Helm values is rejected
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        destination: {name: in-cluster}
        source:
          helm: {valuesObject: {source: community-operators}}
    results:
      - {path: /spec/source/helm/valuesObject/source, code: catalog-disabled, outcome: denied}

  - name: kustomize images keep matching the old name
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: gitops}
      spec:
        source:
          kustomize: {images: ["haproxy:1", "api=quay.io/shop/api:2", "web=*:3"]}
    results:
      - {path: /spec/source/kustomize/images/0, code: image-root, outcome: rewritten, to: "haproxy=quay.example:443/mirror/library/haproxy:1"}
      - {path: /spec/source/kustomize/images/1, code: image-root, outcome: rewritten, to: "api=quay.example:443/mirror/shop/api:2"}
      - {path: /spec/source/kustomize/images/2, code: kustomize-tag-only, outcome: deferred}

  - name: a URL stays with its credentials, and a push target stays
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: a, namespace: shop}
      spec:
        project: default
        destination: {name: in-cluster}
        source:
          helm:
            valuesObject:
              git: {repo: {url: "https://github.com/validatedpatterns/shop"}, auth: {password: hunter2}}
              outputImage: quay.io/shop/web:2
    results:
      - {path: /spec/source/helm/valuesObject/git/repo/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop"}

  - name: Argo CD fetches the source, and another cluster all else
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: a, namespace: shop}
      spec:
        project: default
        destination: {server: "https://api.edge.example:6443"}
        source:
          repoURL: https://github.com/validatedpatterns/shop
          helm: {valuesObject: {image: "quay.io/shop/web:2", repo: "https://github.com/validatedpatterns/shop"}}
          kustomize: {images: ["web=quay.io/shop/web:2"]}
    results:
      - {path: /spec/source/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop"}
      - {path: /spec/source/helm/valuesObject/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/web:2"}
      - {path: /spec/source/helm/valuesObject/repo, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/shop"}
      - {path: /spec/source/kustomize/images/0, code: outside-image, outcome: uncovered, to: "web=quay.example:443/mirror/shop/web:2"}
