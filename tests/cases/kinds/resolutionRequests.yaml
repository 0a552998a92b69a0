cases:
  - name: a bundle
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: bundles}
      spec:
        params:
          - {name: bundle, value: "quay.io/shop/tasks:1"}
          - {name: name, value: "build"}
    results:
      - {path: /spec/params/0/value, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/tasks:1"}

  - name: a Git repository
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: git}
      spec:
        params:
          - {name: url, value: "https://github.com/validatedpatterns/shop.git"}
          - {name: pathInRepo, value: "task.yaml"}
    results:
      - {path: /spec/params/0/value, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}

  - name: a download
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: http}
      spec:
        params:
          - {name: url, value: "https://github.com/validatedpatterns/shop/raw/main/task.yaml"}
    results:
      - {path: /spec/params/0/value, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop/raw/main/task.yaml"}

  - name: a token is the old host's
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: git}
      spec:
        params:
          - {name: url, value: "https://github.com/validatedpatterns/shop.git"}
          - {name: gitToken, value: "github"}
    results:
      - {path: /spec/params/0/value, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: so is a password
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: http}
      spec:
        params:
          - {name: url, value: "https://github.com/validatedpatterns/shop/raw/main/task.yaml"}
          - {name: http-password-secret, value: "github"}
    results:
      - {path: /spec/params/0/value, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop/raw/main/task.yaml"}

  - name: the mirror's Secret replaces a parameter
    config: {mirrorSecrets: [{mirror: "quay.example:443/mirror", kinds: [resolutionRequests], secret: mirror}]}
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: bundles}
      spec:
        params:
          - {name: bundle, value: "quay.io/shop/tasks:1"}
          - {name: secret, value: "quay"}
    results:
      - {path: /spec/params/0/value, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/tasks:1"}
    writes: {/spec/params/1/value: "mirror"}

  - name: a forge's API is only reported
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata:
        name: a
        namespace: shop
        labels: {resolution.tekton.dev/type: git}
      spec:
        params:
          - {name: serverURL, value: "https://api.github.com"}
          - {name: org, value: "shop"}
    results:
      - {path: /spec/params/0/value, code: outside-url, outcome: uncovered}

  - name: a new name would escape its VerificationPolicy
    facts:
      - apiVersion: tekton.dev/v1alpha1
        kind: VerificationPolicy
        metadata: {name: shop, namespace: shop}
        spec: {resources: [{pattern: "quay.io/shop/.*"}]}
    object:
      apiVersion: resolution.tekton.dev/v1beta1
      kind: ResolutionRequest
      metadata: {name: a, namespace: shop, labels: {resolution.tekton.dev/type: bundles}}
      spec: {params: [{name: bundle, value: "quay.io/shop/tasks:1"}]}
    results:
      - {path: /spec/params/0/value, code: image-signature-policy, outcome: uncovered, to: "quay.example:443/mirror/shop/tasks:1"}
