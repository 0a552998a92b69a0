cases:
  - name: no mirror set covers the tag
    object:
      apiVersion: hypershift.openshift.io/v1beta1
      kind: NodePool
      metadata: {name: a, namespace: shop}
      spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.22.0-x86_64"}}
    results:
      - {path: /spec/release/image, code: hosted-release, outcome: uncovered}
