cases:
  - name: a web server becomes a registry
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://charts.validatedpatterns.io"}
    results:
      - {path: /spec/url, code: repository-mapped, outcome: rewritten, to: "oci://quay.example:443/mirror/validatedpatterns"}
    writes: {/spec/type: "oci"}

  - name: a registry stays one
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "oci://ghcr.io/shop/charts", type: oci}
    results:
      - {path: /spec/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/charts"}

  - name: a web server stays one
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop/raw/main/charts"}
    results:
      - {path: /spec/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop/raw/main/charts"}

  - name: one that no rule maps is reported
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://charts.vendor.example"}
    results:
      - {path: /spec/url, code: repository-unmapped, outcome: uncovered}

  - name: with credentials, the type stays too
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://charts.validatedpatterns.io", secretRef: {name: vendor}}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "oci://quay.example:443/mirror/validatedpatterns"}
