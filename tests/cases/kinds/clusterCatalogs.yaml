config: {modes: {clusterCatalogs: enforce}}
cases:
  - name: once it is turned on, the image moves
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterCatalog
      metadata: {name: a}
      spec: {source: {type: Image, image: {ref: "quay.io/shop/index:v1"}}}
    results:
      - {path: /spec/source/image/ref, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/index:v1"}

  - name: a default catalog is written again by its operator
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterCatalog
      metadata: {name: openshift-community-operators}
      spec: {source: {type: Image, image: {ref: "quay.io/shop/index:v1"}}}
    results:
      - {path: /spec/source/image/ref, code: owner-compares, outcome: uncovered, to: "quay.example:443/mirror/shop/index:v1"}

  - name: it is off by default
    config: {modes: null}
    audited: false
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterCatalog
      metadata: {name: a}
      spec: {source: {type: Image, image: {ref: "quay.io/shop/index:v1"}}}
    results:
      - {path: /spec/source/image/ref, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/index:v1"}
