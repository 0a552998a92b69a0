apiVersion: v1
kind: ConfigMap
metadata:
  name: mirrorgate
  annotations:
    config.kubernetes.io/function: |
      exec: {path: mirrorgate, args: [function]}
data:
  mirror: quay.example:443/mirror
  clusterVersion: "4.22"
