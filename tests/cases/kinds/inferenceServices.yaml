cases:
  - name: a model in a registry becomes a container
    object:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      metadata: {name: a, namespace: shop}
      spec: {predictor: {model: {storageUri: "oci://quay.io/shop/model:2"}}}
    results:
      - {path: /spec/predictor/model/storageUri, code: image-root, outcome: deferred, to: "oci://quay.example:443/mirror/shop/model:2"}

  - name: also where the predictor names it
    object:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      metadata: {name: a, namespace: shop}
      spec: {predictor: {storageUri: "oci+native://quay.io/shop/model:2"}}
    results:
      - {path: /spec/predictor/storageUri, code: image-root, outcome: deferred, to: "oci+native://quay.example:443/mirror/shop/model:2"}

  - name: one that is fetched does not
    object:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      metadata: {name: a, namespace: shop}
      spec: {predictor: {model: {storageUri: "oci+fetch://quay.io/shop/model:2"}}}
    results:
      - {path: /spec/predictor/model/storageUri, code: outside-image, outcome: uncovered, to: "oci+fetch://quay.example:443/mirror/shop/model:2"}

  - name: no mirror serves a model hub
    object:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      metadata: {name: a, namespace: shop}
      spec: {predictor: {model: {storageUri: "hf://shop/model"}}}
    results:
      - {path: /spec/predictor/model/storageUri, code: download, outcome: uncovered}

  - name: a volume is inside the cluster
    object:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      metadata: {name: a, namespace: shop}
      spec: {predictor: {model: {storageUri: "pvc://models/shop"}}}
    results: []
