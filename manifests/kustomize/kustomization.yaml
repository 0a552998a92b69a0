# An overlay sets the image and the configuration; examples/kustomize shows how.
# mirrorgate.yaml is the output of `mirrorgate manifests --image mirrorgate:0.1.0`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - mirrorgate.yaml
