cases:
  - name: it polls by itself
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataImportCron
      metadata: {name: a, namespace: shop}
      spec: {template: {spec: {source: {registry: {url: "docker://quay.io/containerdisks/fedora:41"}}}}}
    results:
      - {path: /spec/template/spec/source/registry/url, code: outside-image, outcome: uncovered, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}
