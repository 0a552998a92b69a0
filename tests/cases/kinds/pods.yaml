cases:
  - name: every list that holds an image
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop}
      spec:
        initContainers: [{name: setup, image: "busybox:1.37"}]
        containers:
          - {name: web, image: "quay.io/shop/web:2"}
          - {name: policy, image: "ghcr.io/kyverno/kyverno:v1"}
        ephemeralContainers: [{name: debug, image: "docker.io/nicolaka/netshoot"}]
        volumes:
          - {name: scratch, emptyDir: {}}
          - {name: model, image: {reference: "quay.io/shop/model:3"}}
    results:
      - {path: /spec/initContainers/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/busybox:1.37"}
      - {path: /spec/containers/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/web:2"}
      - {path: /spec/containers/1/image, code: image-mirror-set, outcome: rewritten, to: "quay.example:443/mirror/kyverno/kyverno:v1"}
      - {path: /spec/ephemeralContainers/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/nicolaka/netshoot"}
      - {path: /spec/volumes/1/image/reference, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/model:3"}

  - name: images that need no mirror stay
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop}
      spec:
        containers:
          - {name: mirrored, image: "quay.example:443/mirror/shop/web:2"}
          - {name: inside, image: "registry.corp.example/shop/web:2"}
          - {name: loaded, image: "quay.io/shop/web:2", imagePullPolicy: Never}
        volumes: [{name: model, image: {reference: "quay.io/shop/model:3", pullPolicy: Never}}]
    results:
      - {path: /spec/containers/0/image, code: already-mirrored, outcome: unchanged}
      - {path: /spec/containers/1/image, code: reachable, outcome: unchanged}
      - {path: /spec/containers/2/image, code: image-never-pulled, outcome: unchanged}
      - {path: /spec/volumes/0/image/reference, code: image-never-pulled, outcome: unchanged}

  - name: only the webhook adds the pull secret
    config: {images: {pullSecret: mirror-pull}}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop}
      spec:
        containers: [{name: web, image: "quay.io/shop/web:2"}]
    results:
      - {path: /spec/containers/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/web:2"}
    webhookWrites: {/spec/imagePullSecrets: [{name: mirror-pull}]}

  - name: an operator that compares images keeps its own
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: database, namespace: shop, labels: {cnpg.io/cluster: database}}
      spec:
        containers: [{name: postgres, image: "ghcr.io/cloudnative-pg/postgresql:17"}]
    results:
      - {path: /spec/containers/0/image, code: pod-controller-compares, outcome: uncovered, to: "quay.example:443/mirror/cloudnative-pg/postgresql:17"}

  - name: requireMirror rejects an image that has no mirror
    config: {mirror: null, images: {requireMirror: true}}
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop}
      spec:
        containers: [{name: web, image: "quay.io/shop/web:2"}]
    results:
      - {path: /spec/containers/0/image, code: image-mirror-required, outcome: denied}

  - name: the label exempts it
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop, labels: {mirrorgate.io/mode: "off"}}
      spec:
        containers: [{name: web, image: "quay.io/shop/web:2"}]
    results:
      - {path: /spec/containers/0/image, code: exempt, outcome: unchanged}
