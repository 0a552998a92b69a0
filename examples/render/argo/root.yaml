apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
spec:
  project: default
  destination: {name: in-cluster, namespace: argocd}
  source:
    repoURL: https://git.corp.example/shop.git
    path: apps
