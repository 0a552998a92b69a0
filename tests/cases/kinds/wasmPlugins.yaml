cases:
  - name: an image with a scheme
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata: {name: a, namespace: shop}
      spec: {url: "oci://ghcr.io/shop/auth:1"}
    results:
      - {path: /spec/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/auth:1"}

  - name: an image with none
    config: {mirror: quay.example/mirror}
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata: {name: a, namespace: shop}
      spec: {url: "ghcr.io/shop/auth:1"}
    results:
      - {path: /spec/url, code: image-root, outcome: rewritten, to: "quay.example/mirror/shop/auth:1"}

  - name: gets one if the mirror has a port, or the CRD would refuse it
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata: {name: a, namespace: shop}
      spec: {url: "ghcr.io/shop/auth:1"}
    results:
      - {path: /spec/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/auth:1"}

  - name: a download
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata: {name: a, namespace: shop}
      spec: {url: "https://github.com/validatedpatterns/shop/raw/main/auth.wasm"}
    results:
      - {path: /spec/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop/raw/main/auth.wasm"}

  - name: a file of the proxy's
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata: {name: a, namespace: shop}
      spec: {url: "file:///opt/auth.wasm"}
    results:
      - {path: /spec/url, code: reachable, outcome: unchanged}

  - name: the old registry's Secret
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata: {name: a, namespace: shop}
      spec: {url: "ghcr.io/shop/auth:1", imagePullSecret: ghcr}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "oci://quay.example:443/mirror/shop/auth:1"}

  - name: an operator's
    object:
      apiVersion: extensions.istio.io/v1alpha1
      kind: WasmPlugin
      metadata:
        name: a
        namespace: shop
        ownerReferences: [{apiVersion: acme.example/v1, kind: Gateway, name: a, uid: "1", controller: true}]
      spec: {url: "ghcr.io/shop/auth:1"}
    results:
      - {path: /spec/url, code: owner-compares, outcome: uncovered, to: "oci://quay.example:443/mirror/shop/auth:1"}
