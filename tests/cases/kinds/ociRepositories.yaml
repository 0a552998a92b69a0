cases:
  - name: the scheme and the version stay
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: OCIRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "oci://ghcr.io/shop/manifests", ref: {tag: 1.2.0}}
    results:
      - {path: /spec/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/manifests"}

  - name: a client certificate is for the old host
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: OCIRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "oci://ghcr.io/shop/manifests", certSecretRef: {name: tls}}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "oci://quay.example:443/mirror/shop/manifests"}

  - name: both Secrets become the mirror's
    config: {mirrorSecrets: [{mirror: "quay.example:443/mirror", kinds: [ociRepositories], secret: mirror, certSecret: ca}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: OCIRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "oci://ghcr.io/shop/manifests", secretRef: {name: ghcr}, certSecretRef: {name: tls}}
    results:
      - {path: /spec/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/manifests"}
    writes: {/spec/secretRef/name: "mirror", /spec/certSecretRef/name: "ca"}

  - name: or neither does
    config: {mirrorSecrets: [{mirror: "quay.example:443/mirror", kinds: [ociRepositories], secret: mirror}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: OCIRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "oci://ghcr.io/shop/manifests", secretRef: {name: ghcr}, certSecretRef: {name: tls}}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "oci://quay.example:443/mirror/shop/manifests"}

  - name: within one host, the Secret stays
    config: {previousMirrors: ["quay.example:443/old"]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: OCIRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "oci://quay.example:443/old/shop", secretRef: {name: quay}}
    results:
      - {path: /spec/url, code: mirror-moved, outcome: rewritten, to: "oci://quay.example:443/mirror/shop"}
