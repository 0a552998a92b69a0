apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: acme
spec:
  interval: 1h
  type: oci
  url: oci://quay.io/acme/charts
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
spec:
  interval: 1h
  chart:
    spec:
      chart: web
      version: 1.4.0
      sourceRef: {kind: HelmRepository, name: acme}
  values:
    tag: ${web_version}
