apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: teams
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.corp.example/shop.git
        revision: HEAD
        directories: [{path: teams/*}]
  template:
    metadata:
      name: "{{ .path.basename }}"
    spec:
      project: default
      destination: {name: in-cluster, namespace: "{{ .path.basename }}"}
      source:
        repoURL: https://git.corp.example/shop.git
        path: "{{ .path.path }}"
