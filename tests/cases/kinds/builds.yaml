cases:
  - name: the Git URL is rewritten, the base is reported, and the target is neither
    object:
      apiVersion: build.openshift.io/v1
      kind: Build
      metadata: {name: a, namespace: shop}
      spec:
        source: {git: {uri: "https://github.com/validatedpatterns/shop.git"}}
        strategy: {dockerStrategy: {from: {kind: DockerImage, name: "golang:1.25"}}}
        output: {to: {kind: DockerImage, name: "quay.io/shop/web:2"}}
    results:
      - {path: /spec/source/git/uri, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/strategy/dockerStrategy/from/name, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/library/golang:1.25"}

  - name: the old host's Secret
    object:
      apiVersion: build.openshift.io/v1
      kind: Build
      metadata: {name: a, namespace: shop}
      spec: {source: {git: {uri: "https://github.com/validatedpatterns/shop.git"}, sourceSecret: {name: github}}}
    results:
      - {path: /spec/source/git/uri, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: the mirror's Secret
    config: {mirrorSecrets: [{mirror: "https://git.corp.example", kinds: [builds], secret: mirror}]}
    object:
      apiVersion: build.openshift.io/v1
      kind: Build
      metadata: {name: a, namespace: shop}
      spec: {source: {git: {uri: "https://github.com/validatedpatterns/shop.git"}, sourceSecret: {name: github}}}
    results:
      - {path: /spec/source/git/uri, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}
    writes: {/spec/source/sourceSecret/name: "mirror"}
