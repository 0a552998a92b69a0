cases:
  - name: it is left to its Revision
    object:
      apiVersion: serving.knative.dev/v1
      kind: Configuration
      metadata: {name: a, namespace: shop}
      spec: {template: {spec: {containers: [{image: httpd}]}}}
    results:
      - {path: /spec/template/spec/containers/0/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/httpd"}
