cases:
  - name: catalogs and URLs are rewritten, and images are left to their Pods
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: a, namespace: shop}
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: shop}
        values:
          operator: {source: redhat-operators}
          repository: https://github.com/validatedpatterns/shop.git
          image: quay.io/shop/web:2
    results:
      - {path: /spec/values/operator/source, code: catalog-mirrored, outcome: rewritten, to: "cs-redhat-operator-index-v4-22"}
      - {path: /spec/values/repository, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/values/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/shop/web:2"}

  - name: another cluster's catalogs are not known
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: a, namespace: shop}
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: shop}
        kubeConfig: {secretRef: {name: edge}}
        values: {source: redhat-operators}
    results:
      - {path: /spec/values/source, code: catalog-other-cluster, outcome: unchanged}

  - name: a URL stays with the credentials beside it
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: a, namespace: shop}
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: shop}
        values:
          git: {url: "https://github.com/validatedpatterns/shop.git", existingSecret: github}
          sync: {urls: ["https://github.com/validatedpatterns/shop.git"], auth: {password: hunter2}}
          open: {url: "https://github.com/validatedpatterns/shop.git", password: "", auth: {enabled: false}, imagePullSecret: quay}
    results:
      - {path: /spec/values/git/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/values/sync/urls/0, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/values/open/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}

  - name: what is pushed to is neither changed nor reported
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: a, namespace: shop}
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: shop}
        values:
          output: {image: "quay.io/shop/web:2"}
          outputImage: quay.io/shop/web:2
          pushUrl: https://github.com/validatedpatterns/shop.git
          push: [{repo: "https://github.com/validatedpatterns/shop.git"}]
    results: []

  - name: a web server does not become a registry
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: a, namespace: shop}
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: shop}
        values: {charts: "https://charts.validatedpatterns.io"}
    results:
      - {path: /spec/values/charts, code: repository-left, outcome: uncovered}

  - name: another cluster may have another mirror
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: a, namespace: shop}
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: shop}
        kubeConfig: {secretRef: {name: edge}}
        values: {repository: "https://github.com/validatedpatterns/shop.git", image: "quay.io/shop/web:2"}
    results:
      - {path: /spec/values/repository, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/values/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/web:2"}
