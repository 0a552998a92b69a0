cases:
  - name: an embedded build
    object:
      apiVersion: shipwright.io/v1beta1
      kind: BuildRun
      metadata: {name: a, namespace: shop}
      spec:
        build:
          spec:
            source: {type: Git, git: {url: "https://github.com/validatedpatterns/shop.git"}}
            strategy: {name: buildah}
            output: {image: "quay.io/shop/web:2"}
    results:
      - {path: /spec/build/spec/source/git/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}
