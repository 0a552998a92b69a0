cases:
  - name: only a container with a command reaches a Pod
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: a, namespace: shop}
      spec:
        templates:
          - {name: bare, container: {image: busybox}}
          - {name: command, script: {image: "python:3", command: [python]}}
    results:
      - {path: /spec/templates/0/container/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/library/busybox"}
      - {path: /spec/templates/1/script/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/python:3"}

  - name: an artifact is fetched in the Pod
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: a, namespace: shop}
      spec: {templates: [{name: a, inputs: {artifacts: [{name: code, git: {repo: "https://github.com/validatedpatterns/shop.git"}}]}}]}
    results:
      - {path: /spec/templates/0/inputs/artifacts/0/git/repo, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: Pods that are turned off are not rewritten later
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: a, namespace: shop}
      spec:
        podMetadata: {labels: {mirrorgate.io/mode: "off"}}
        templates: [{name: a, container: {image: httpd, command: [run]}}]
    results:
      - {path: /spec/templates/0/container/image, code: exempt, outcome: unchanged}

  - name: a placeholder does not hide a registry
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: a, namespace: shop}
      spec:
        templates: [{name: a, container: {image: "quay.io/shop/{{inputs.parameters.app}}:2"}}]
    results:
      - {path: /spec/templates/0/container/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/{{inputs.parameters.app}}:2"}
