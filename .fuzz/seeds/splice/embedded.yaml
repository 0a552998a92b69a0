apiVersion: argoproj.io/v1
kind: AppProject
spec:
  sourceRepos:
  - quay.io/a
---
apiVersion: argoproj.io/v1
kind: Application
spec:
  source:
    helm:
      values: |
        image: quay.io/a/b
---
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "patterns-operator-config"}, "data": }
