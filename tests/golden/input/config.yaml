version: 1
mirror: quay.example:443/mirror
previousMirrors: [old.corp.example/mirror]
reachable: ["*.corp.example"]
images:
  rules:
    - {source: docker.io/library/ubi9, mirror: quay.example:443/mirror/ubi9/ubi}
catalogs:
  map: {partner-operators: cs-certified-operator-index-v4-22}
  rewriteImages: true
repositories:
  - {source: https://github.com/validatedpatterns, mirror: https://git.corp.example/vp}
  - {source: https://charts.validatedpatterns.io, mirror: quay.example:443/mirror/validatedpatterns}
