cases:
  - name: only a step with neither command nor script is rewritten
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec:
        steps:
          - {name: bare, image: alpine}
          - {name: command, image: "alpine:3", command: [ls]}
          - {name: script, image: "alpine:3", script: ls}
          - {name: given, image: $(params.image)}
        sidecars: [{name: cache, image: "redis:7"}]
    results:
      - {path: /spec/steps/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/alpine"}
      - {path: /spec/steps/1/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/alpine:3"}
      - {path: /spec/steps/2/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/alpine:3"}
      - {path: /spec/steps/3/image, code: unresolved, outcome: unchanged}
      - {path: /spec/sidecars/0/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/redis:7"}

  - name: a step takes the template's image
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec: {stepTemplate: {image: "alpine:3"}, steps: [{name: bare}]}
    results:
      - {path: /spec/stepTemplate/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/alpine:3"}

  - name: which is not looked up for a script
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec: {stepTemplate: {image: "alpine:3"}, steps: [{name: script, script: ls}]}
    results:
      - {path: /spec/stepTemplate/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/alpine:3"}

  - name: a step takes the template's command
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec: {stepTemplate: {command: [ls]}, steps: [{name: bare, image: "alpine:3"}]}
    results:
      - {path: /spec/steps/0/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/alpine:3"}

  - name: the controller sees no mirror set
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec: {steps: [{name: bare, image: "registry.redhat.io/ubi9/ubi@sha256:abababababababababababababababababababababababababababababababab"}]}
    results:
      - {path: /spec/steps/0/image, code: image-mirror-set, outcome: rewritten, to: "quay.example:443/mirror/ubi9/ubi@sha256:abababababababababababababababababababababababababababababababab"}

  - name: the node's signature policy is not lifted
    facts:
      - {apiVersion: config.openshift.io/v1, kind: ClusterImagePolicy, metadata: {name: shop}, spec: {scopes: [quay.io/shop]}}
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec: {steps: [{name: bare, image: "quay.io/shop/web:2"}]}
    results:
      - {path: /spec/steps/0/image, code: image-signature-policy, outcome: uncovered, to: "quay.example:443/mirror/shop/web:2"}

  - name: a parameter in the tag does not hide a registry
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop}
      spec:
        params: [{name: go, type: string}]
        steps: [{name: a, image: "golang:$(params.go)"}]
    results:
      - {path: /spec/steps/0/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/library/golang:$(params.go)"}

  - name: a signed one is not edited
    object:
      apiVersion: tekton.dev/v1
      kind: Task
      metadata: {name: a, namespace: shop, annotations: {tekton.dev/signature: c2ln}}
      spec: {steps: [{name: a, image: "quay.io/shop/tool:1"}, {name: b, image: "quay.io/shop/tool:1", script: make}]}
    results:
      - {path: /spec/steps/0/image, code: image-signature-policy, outcome: uncovered, to: "quay.example:443/mirror/shop/tool:1"}
      - {path: /spec/steps/1/image, code: object-signed, outcome: deferred, to: "quay.example:443/mirror/shop/tool:1", edited: false}
