apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: patterns, namespace: shop}
spec:
  interval: 1h
  url: https://charts.validatedpatterns.io
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: private, namespace: shop}
spec:
  interval: 1h
  url: https://github.com/validatedpatterns/common
  secretRef: {name: github}
---
apiVersion: tekton.dev/v1
kind: Task
metadata: {name: greet, namespace: shop}
spec:
  steps:
    - {name: no-command, image: "hello-world:linux"}
    - {name: script, image: "bash:5", script: echo hello}
