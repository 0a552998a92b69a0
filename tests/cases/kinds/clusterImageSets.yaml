cases:
  - name: the release is where oc-mirror puts it
    object:
      apiVersion: hive.openshift.io/v1
      kind: ClusterImageSet
      metadata: {name: a}
      spec: {releaseImage: "quay.io/openshift-release-dev/ocp-release:4.22.0-x86_64"}
    results:
      - {path: /spec/releaseImage, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/openshift/release-images:4.22.0-x86_64"}
