# An overlay sets the image and the configuration; examples/kustomize shows how.
# mirrorgate.yaml is the output of `mirrorgate manifests --image mirrorgate:VERSION`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - mirrorgate.yaml
configurations:
  - own-namespace.yaml
