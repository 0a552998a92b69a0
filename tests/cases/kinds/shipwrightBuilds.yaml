cases:
  - name: the source moves, and the target does not
    object:
      apiVersion: shipwright.io/v1beta1
      kind: Build
      metadata: {name: a, namespace: shop}
      spec:
        source: {type: Git, git: {url: "https://github.com/validatedpatterns/shop.git"}}
        strategy: {name: buildah}
        output: {image: "quay.io/shop/web:2"}
    results:
      - {path: /spec/source/git/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}

  - name: the old host's Secret
    object:
      apiVersion: shipwright.io/v1beta1
      kind: Build
      metadata: {name: a, namespace: shop}
      spec:
        source: {type: Git, git: {url: "https://github.com/validatedpatterns/shop.git", cloneSecret: github}}
        strategy: {name: buildah}
        output: {image: "quay.io/shop/web:2"}
    results:
      - {path: /spec/source/git/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}
