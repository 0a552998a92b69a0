cases:
  - name: a tag is rewritten, and a digest is left to the Pod
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {name: a, namespace: shop}
      spec:
        containers:
          - {name: web, image: httpd}
          - {name: pinned, image: "quay.io/shop/web@sha256:abababababababababababababababababababababababababababababababab"}
          - {name: local, image: "quay.io/shop/dev:1", imagePullPolicy: Never}
    results:
      - {path: /spec/containers/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/library/httpd"}
      - {path: /spec/containers/1/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/shop/web@sha256:abababababababababababababababababababababababababababababababab"}
      - {path: /spec/containers/2/image, code: image-never-pulled, outcome: unchanged}

  - name: one that its template names is compared with that template
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {name: web-v1, namespace: shop, labels: {serving.knative.dev/configurationGeneration: "1"}}
      spec: {containers: [{image: "quay.io/shop/web:1"}]}
    results:
      - {path: /spec/containers/0/image, code: owner-compares, outcome: uncovered, to: "quay.example:443/mirror/shop/web:1"}

  - name: one that Knative names is not
    object:
      apiVersion: serving.knative.dev/v1
      kind: Revision
      metadata: {name: web-00012, namespace: shop, labels: {serving.knative.dev/configurationGeneration: "12"}}
      spec: {containers: [{image: "quay.io/shop/web:1"}]}
    results:
      - {path: /spec/containers/0/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/web:1"}
