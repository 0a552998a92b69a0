version: 1
mirror: quay.example:443/mirror
reachable: ["*.corp.example"]
repositories:
  - {source: https://github.com/validatedpatterns, mirror: https://git.corp.example/vp}
  - {source: https://charts.validatedpatterns.io, mirror: quay.example:443/mirror/validatedpatterns}
