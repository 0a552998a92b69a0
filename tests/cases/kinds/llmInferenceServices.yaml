cases:
  - name: a model in a registry
    object:
      apiVersion: serving.kserve.io/v1alpha1
      kind: LLMInferenceService
      metadata: {name: a, namespace: shop}
      spec: {model: {uri: "oci://quay.io/shop/model:2"}}
    results:
      - {path: /spec/model/uri, code: image-root, outcome: deferred, to: "oci://quay.example:443/mirror/shop/model:2"}
