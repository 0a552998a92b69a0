apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../manifests/kustomize
images:
  - name: mirrorgate
    newName: quay.example:443/mirror/mirrorgate
patches:
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: mirrorgate, namespace: mirrorgate}
      data:
        config.yaml: |
          version: 1
          mode: enforce
          mirror: quay.example:443/mirror
