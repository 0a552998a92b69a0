cases:
  - name: an import is reported unless a mirror set covers it
    object:
      apiVersion: image.openshift.io/v1
      kind: ImageStream
      metadata: {name: a, namespace: shop}
      spec:
        tags:
          - {name: a, from: {kind: DockerImage, name: "golang:1.25"}}
          - {name: b, from: {kind: DockerImage, name: "ghcr.io/kyverno/kyverno:v1"}}
          - {name: c, from: {kind: ImageStreamTag, name: a}}
    results:
      - {path: /spec/tags/0/from/name, code: outside-image, outcome: uncovered, to: "quay.example:443/mirror/library/golang:1.25"}
      - {path: /spec/tags/1/from/name, code: image-node-redirects, outcome: unchanged}
