cases:
  - name: embedded steps are rewritten, and remote tasks are left to their requests
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      metadata: {name: a, namespace: shop}
      spec:
        tasks:
          - name: remote
            taskRef: {resolver: git, params: [{name: url, value: "https://github.com/validatedpatterns/shop.git"}]}
        finally:
          - name: embedded
            taskSpec: {steps: [{name: bare, image: "alpine:3"}]}
    results:
      - {path: /spec/tasks/0/taskRef/params/0/value, code: repository-mapped, outcome: deferred, to: "https://git.corp.example/vp/shop.git"}
      - {path: /spec/finally/0/taskSpec/steps/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/alpine:3"}

  - name: a Git resolver with no address asks its default forge
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      metadata: {name: a, namespace: shop}
      spec:
        tasks:
          - {name: a, taskRef: {resolver: git, params: [{name: org, value: shop}, {name: repo, value: tasks}]}}
    results:
      - {path: /spec/tasks/0/taskRef/resolver, code: download, outcome: uncovered}
