cases:
  - name: the Git URL is left to the Build
    object:
      apiVersion: build.openshift.io/v1
      kind: BuildConfig
      metadata: {name: a, namespace: shop}
      spec:
        source: {git: {uri: "https://github.com/validatedpatterns/shop.git"}}
        strategy: {dockerStrategy: {from: {kind: DockerImage, name: "golang:1.25"}}}
        output: {to: {kind: DockerImage, name: "quay.io/shop/web:2"}}
    results:
      - {path: /spec/source/git/uri, code: repository-mapped, outcome: deferred, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/strategy/dockerStrategy/from/name, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/library/golang:1.25"}

  - name: a builder follows the mirror sets
    object:
      apiVersion: build.openshift.io/v1
      kind: BuildConfig
      metadata: {name: a, namespace: shop}
      spec: {strategy: {dockerStrategy: {from: {kind: DockerImage, name: "registry.redhat.io/ubi9/ubi@sha256:abababababababababababababababababababababababababababababababab"}}}}
    results:
      - {path: /spec/strategy/dockerStrategy/from/name, code: image-node-redirects, outcome: unchanged}

  - name: also for its Dockerfile
    object:
      apiVersion: build.openshift.io/v1
      kind: BuildConfig
      metadata: {name: a, namespace: shop}
      spec: {source: {dockerfile: "FROM ghcr.io/kyverno/kyverno:v1"}}
    results:
      - {path: /spec/source/dockerfile, code: image-node-redirects, outcome: unchanged}

  - name: an ImageStream's tag is inside the cluster
    object:
      apiVersion: build.openshift.io/v1
      kind: BuildConfig
      metadata: {name: a, namespace: shop}
      spec: {strategy: {dockerStrategy: {from: {kind: ImageStreamTag, name: "golang:1.25"}}}}
    results: []
