cases:
  - name: the importer pulls by itself
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {name: a, namespace: shop}
      spec:
        source: {registry: {url: "docker://quay.io/containerdisks/fedora:41"}}
        storage: {}
    results:
      - {path: /spec/source/registry/url, code: image-root, outcome: rewritten, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}

  - name: unless the node does
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {name: a, namespace: shop}
      spec:
        source: {registry: {url: "docker://quay.io/containerdisks/fedora:41", pullMethod: node}}
        storage: {}
    results:
      - {path: /spec/source/registry/url, code: image-root, outcome: deferred, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}

  - name: a download
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {name: a, namespace: shop}
      spec:
        source: {http: {url: "https://github.com/validatedpatterns/shop/raw/main/disk.qcow2"}}
        storage: {}
    results:
      - {path: /spec/source/http/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop/raw/main/disk.qcow2"}

  - name: a header may hold a token
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {name: a, namespace: shop}
      spec:
        source: {http: {url: "https://github.com/validatedpatterns/shop/raw/main/disk.qcow2", secretExtraHeaders: [token]}}
        storage: {}
    results:
      - {path: /spec/source/http/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop/raw/main/disk.qcow2"}

  - name: the old registry's Secret
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {name: a, namespace: shop}
      spec:
        source: {registry: {url: "docker://quay.io/containerdisks/fedora:41", secretRef: quay}}
        storage: {}
    results:
      - {path: /spec/source/registry/url, code: credentials-left, outcome: uncovered, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}

  - name: the mirror's Secret
    config: {mirrorSecrets: [{mirror: "quay.example:443/mirror", kinds: [dataVolumes], secret: mirror}]}
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      metadata: {name: a, namespace: shop}
      spec:
        source: {registry: {url: "docker://quay.io/containerdisks/fedora:41", secretRef: quay}}
        storage: {}
    results:
      - {path: /spec/source/registry/url, code: image-root, outcome: rewritten, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}
    writes: {/spec/source/registry/secretRef: "mirror"}
