mirror: quay.example:443/mirror
repositories:
  - {source: https://github.com/acme, mirror: https://git.corp.example/acme}
kinds:
  - key: widgets
    group: acme.example
    kind: Widget
    plural: widgets
    fields:
      - {path: spec.engine.image, holds: image}
      - {path: "spec.plugins[*].url", holds: image, prefix: "oci://"}
      - {path: spec.source.url, holds: git}
      - {path: "spec.workers[*].image", holds: podImage}
