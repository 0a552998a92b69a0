cases:
  - name: an embedded task
    object:
      apiVersion: tekton.dev/v1
      kind: TaskRun
      metadata: {name: a, namespace: shop}
      spec:
        taskSpec:
          steps:
            - {name: bare, image: "alpine:3"}
            - {name: remote, ref: {resolver: bundles, params: [{name: bundle, value: "quay.io/shop/tasks:1"}]}}
    results:
      - {path: /spec/taskSpec/steps/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/alpine:3"}
      - {path: /spec/taskSpec/steps/1/ref/params/0/value, code: image-root, outcome: deferred, to: "quay.example:443/mirror/shop/tasks:1"}
