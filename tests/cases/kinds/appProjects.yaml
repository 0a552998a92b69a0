cases:
  - name: the mirrored form of each entry is appended, with its sign
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: shop, namespace: gitops}
      spec:
        sourceRepos:
          - https://github.com/validatedpatterns/*
          - "!https://github.com/validatedpatterns/secret"
          - ghcr.io/shop/charts
    results:
      - {path: /spec/sourceRepos/0, code: repository-permitted, outcome: rewritten, to: "https://git.corp.example/vp/*"}
      - {path: /spec/sourceRepos/1, code: repository-permitted, outcome: rewritten, to: "!https://git.corp.example/vp/secret"}
      - {path: /spec/sourceRepos/2, code: repository-permitted, outcome: rewritten, to: "quay.example:443/mirror/shop/charts"}
    writes:
      /spec/sourceRepos:
        - https://github.com/validatedpatterns/*
        - "!https://github.com/validatedpatterns/secret"
        - ghcr.io/shop/charts
        - https://git.corp.example/vp/*
        - "!https://git.corp.example/vp/secret"
        - quay.example:443/mirror/shop/charts

  - name: nothing is appended twice, or for an entry with no mirror
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: shop, namespace: gitops}
      spec:
        sourceRepos:
          - https://github.com/validatedpatterns/shop
          - https://git.corp.example/vp/shop
          - https://gitlab.com/shop/*
    results:
      - {path: /spec/sourceRepos/0, code: repository-pattern, outcome: unchanged}
      - {path: /spec/sourceRepos/1, code: repository-pattern, outcome: unchanged}
      - {path: /spec/sourceRepos/2, code: repository-pattern, outcome: unchanged}

  - name: a wildcard can stand for a tag, or for a name in Docker Hub's library
    config: {previousMirrors: [old.corp.example/mirror]}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: shop, namespace: gitops}
      spec:
        sourceRepos:
          - "!oci://ghcr.io/acme/secret:*"
          - "oci://docker.io/*"
          - "docker.io/*"
          - "docker.io"
          - "oci://old.corp.example/mirror/a:*"
    results:
      - {path: /spec/sourceRepos/0, code: repository-permitted, outcome: rewritten, to: "!oci://quay.example:443/mirror/acme/secret:*"}
      - {path: /spec/sourceRepos/1, code: repository-permitted, outcome: rewritten, to: "oci://quay.example:443/mirror/library/*"}
      - {path: /spec/sourceRepos/2, code: repository-permitted, outcome: rewritten, to: "quay.example:443/mirror/*"}
      - {path: /spec/sourceRepos/3, code: repository-permitted, outcome: rewritten, to: "quay.example:443/mirror/library"}
      - {path: /spec/sourceRepos/4, code: repository-permitted, outcome: rewritten, to: "oci://quay.example:443/mirror/a:*"}
    writes:
      /spec/sourceRepos:
        - "!oci://ghcr.io/acme/secret:*"
        - "oci://docker.io/*"
        - "docker.io/*"
        - "docker.io"
        - "oci://old.corp.example/mirror/a:*"
        - "!oci://quay.example:443/mirror/acme/secret:*"
        - "oci://quay.example:443/mirror/library/*"
        - "quay.example:443/mirror/*"
        - "quay.example:443/mirror/library"
        - "oci://quay.example:443/mirror/a:*"
