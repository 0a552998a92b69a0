cases:
  - name: one with no command
    object:
      apiVersion: tekton.dev/v1beta1
      kind: StepAction
      metadata: {name: a, namespace: shop}
      spec: {image: "alpine:3"}
    results:
      - {path: /spec/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/alpine:3"}

  - name: one with a script
    object:
      apiVersion: tekton.dev/v1beta1
      kind: StepAction
      metadata: {name: a, namespace: shop}
      spec: {image: "alpine:3", script: ls}
    results:
      - {path: /spec/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/alpine:3"}
