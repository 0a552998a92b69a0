cases:
  - name: the package keeps its name
    object:
      apiVersion: pkg.crossplane.io/v1
      kind: Function
      metadata: {name: a}
      spec: {package: "xpkg.crossplane.io/shop/base:v1"}
    results:
      - {path: /spec/package, code: crossplane-package, outcome: uncovered}
