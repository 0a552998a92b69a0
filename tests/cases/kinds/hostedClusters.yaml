cases:
  - name: its own nodes need content sources
    object:
      apiVersion: hypershift.openshift.io/v1beta1
      kind: HostedCluster
      metadata: {name: a, namespace: shop}
      spec: {release: {image: "quay.io/openshift-release-dev/ocp-release@sha256:abababababababababababababababababababababababababababababababab"}}
    results:
      - {path: /spec/release/image, code: hosted-release, outcome: uncovered}

  - name: with them and a mirror set, all is well
    object:
      apiVersion: hypershift.openshift.io/v1beta1
      kind: HostedCluster
      metadata: {name: a, namespace: shop}
      spec:
        release: {image: "quay.io/openshift-release-dev/ocp-release@sha256:abababababababababababababababababababababababababababababababab"}
        imageContentSources: [{source: quay.io/openshift-release-dev/ocp-release, mirrors: ["quay.example:443/mirror/openshift/release-images"]}]
    results:
      - {path: /spec/release/image, code: image-node-redirects, outcome: unchanged}
