cases:
  - name: once it is turned on, the name moves and gets no tag
    config: {modes: {imageRepositories: enforce}}
    object:
      apiVersion: image.toolkit.fluxcd.io/v1
      kind: ImageRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, image: quay.io/shop/web}
    results:
      - {path: /spec/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/web"}

  - name: it is off by default
    audited: false
    object:
      apiVersion: image.toolkit.fluxcd.io/v1
      kind: ImageRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, image: quay.io/shop/web}
    results:
      - {path: /spec/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/web"}
