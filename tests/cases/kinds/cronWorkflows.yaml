cases:
  - name: only a container with a command reaches a Pod
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: CronWorkflow
      metadata: {name: a, namespace: shop}
      spec:
        workflowSpec:
          templates:
            - {name: bare, container: {image: busybox}}
            - {name: command, script: {image: "python:3", command: [python]}}
    results:
      - {path: /spec/workflowSpec/templates/0/container/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/library/busybox"}
      - {path: /spec/workflowSpec/templates/1/script/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/python:3"}
