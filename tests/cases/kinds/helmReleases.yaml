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
