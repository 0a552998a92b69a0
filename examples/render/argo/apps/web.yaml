apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  sources:
    - repoURL: quay.io/acme/charts
      chart: web
      targetRevision: 1.x
      helm:
        valueFiles: [$shop/values/web.yaml]
    - repoURL: https://git.corp.example/shop.git
      ref: shop
