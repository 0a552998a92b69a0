config: {catalogs: {rewriteImages: true}}
cases:
  - name: the image moves to the root
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata: {name: team, namespace: shop}
      spec: {sourceType: grpc, image: "quay.io/shop/index:v1"}
    results:
      - {path: /spec/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/index:v1"}

  - name: so does the template that OLM writes over it
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        name: team
        namespace: shop
        annotations: {olm.catalogImageTemplate: "quay.io/shop/index:v{kube_major_version}"}
      spec: {sourceType: grpc, image: "quay.example:443/mirror/shop/index:v1"}
    results:
      - {path: /spec/image, code: already-mirrored, outcome: unchanged}
      - path: /metadata/annotations/olm.catalogImageTemplate
        code: image-root
        outcome: rewritten
        to: "quay.example:443/mirror/shop/index:v{kube_major_version}"

  - name: a mirror set does not prove that a catalog was mirrored
    facts:
      - apiVersion: config.openshift.io/v1
        kind: ImageTagMirrorSet
        metadata: {name: shop}
        spec:
          imageTagMirrors: [{source: quay.io/shop, mirrors: [other.example/shop]}]
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata: {name: team, namespace: shop}
      spec: {sourceType: grpc, image: "quay.io/shop/index:v1"}
    results:
      - {path: /spec/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/index:v1"}

  - name: a catalog of the marketplace operator stays
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata:
        name: redhat-operators
        namespace: openshift-marketplace
        annotations: {operatorframework.io/managed-by: marketplace-operator}
      spec: {sourceType: grpc, image: "registry.redhat.io/redhat/redhat-operator-index:v4.22"}
    results:
      - {path: /spec/image, code: exempt, outcome: unchanged}

  - name: without rewriteImages, the kind is off
    config: {catalogs: {rewriteImages: false}}
    audited: false
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata: {name: team, namespace: shop}
      spec: {sourceType: grpc, image: "quay.io/shop/index:v1"}
    results:
      - {path: /spec/image, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/shop/index:v1"}
