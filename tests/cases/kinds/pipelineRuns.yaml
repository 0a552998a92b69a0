cases:
  - name: an embedded pipeline
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {name: a, namespace: shop}
      spec:
        pipelineSpec:
          tasks: [{name: a, taskSpec: {steps: [{name: bare, image: "alpine:3"}]}}]
    results:
      - {path: /spec/pipelineSpec/tasks/0/taskSpec/steps/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/alpine:3"}

  - name: a remote one
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {name: a, namespace: shop}
      spec:
        pipelineRef: {resolver: bundles, params: [{name: bundle, value: "quay.io/shop/tasks:1"}]}
    results:
      - {path: /spec/pipelineRef/params/0/value, code: image-root, outcome: deferred, to: "quay.example:443/mirror/shop/tasks:1"}

  - name: a hub has no mirror
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {name: a, namespace: shop}
      spec:
        pipelineRef: {resolver: hub, params: [{name: name, value: buildpacks}]}
    results:
      - {path: /spec/pipelineRef/resolver, code: download, outcome: uncovered}

  - name: nothing fixes a remote one while requests are turned off
    config: {modes: {resolutionRequests: "off"}}
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata: {name: a, namespace: shop}
      spec:
        pipelineRef: {resolver: bundles, params: [{name: bundle, value: "quay.io/shop/tasks:1"}]}
    results:
      - {path: /spec/pipelineRef/params/0/value, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/tasks:1"}
