resources:
  - api.yaml
