apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: queue
  namespace: argocd
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  source:
    repoURL: http://charts.example.com
    chart: queue
    targetRevision: 1.x
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
