cases:
  - name: it is left to its Revision
    object:
      apiVersion: serving.knative.dev/v1
      kind: Service
      metadata: {name: a, namespace: shop}
      spec: {template: {spec: {containers: [{image: httpd}]}}}
    results:
      - {path: /spec/template/spec/containers/0/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/httpd"}

  - name: a named template could not be applied after an edit
    object:
      apiVersion: serving.knative.dev/v1
      kind: Service
      metadata: {name: a, namespace: shop}
      spec: {template: {metadata: {name: a-1}, spec: {containers: [{image: httpd}]}}}
    results:
      - {path: /spec/template/spec/containers/0/image, code: template-named, outcome: uncovered, to: "quay.example:443/mirror/library/httpd", edited: false}

  - name: a template that is turned off is not rewritten later
    object:
      apiVersion: serving.knative.dev/v1
      kind: Service
      metadata: {name: a, namespace: shop}
      spec:
        template:
          metadata: {labels: {mirrorgate.io/mode: "off"}}
          spec: {containers: [{image: httpd}, {image: ko.local/web}]}
    results:
      - {path: /spec/template/spec/containers/0/image, code: exempt, outcome: unchanged}
      - {path: /spec/template/spec/containers/1/image, code: exempt, outcome: unchanged}
