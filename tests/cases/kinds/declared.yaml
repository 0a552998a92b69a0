# Not a built-in kind: one that only the configuration knows, with a field for each thing that a field can hold.
config:
  repositories:
    - {source: "https://github.com/acme", mirror: "https://git.corp.example/acme"}
    - {source: "https://files.acme.example", mirror: "https://files.corp.example/acme"}
    - {source: "https://charts.acme.example", mirror: "quay.example:443/mirror/acme-charts"}
  kinds:
    - key: widgets
      group: acme.example
      kind: Widget
      plural: widgets
      fields:
        - {path: spec.image, holds: image}
        - {path: "spec.plugins[*].url", holds: image, prefix: "oci://"}
        - {path: "spec.plugins[*].url", holds: image, prefix: "docker://"}
        - {path: "spec.workers[*]", holds: podImage}
        - {path: spec.git, holds: git}
        - {path: "spec.downloads[*]", holds: url}
        - {path: spec.chart.repo, holds: chart, registryPrefix: "oci://", beside: {chart: name, version: version}}
        - {path: spec.charts, holds: chart}
        - {path: spec.operator.catalog, holds: catalog, beside: {namespace: namespace}}
        - {path: spec.catalog, holds: catalog}
        - {path: source, holds: catalog, beside: {namespace: sourceNamespace}}
        - {path: "settings.*.image", holds: image}
        - {path: 'metadata.annotations["acme.example/image"]', holds: image}
cases:
  - name: a client sees no mirror set, so its image is rewritten even where a Pod's would be left to the node
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: openshift-acme}
      spec: {image: "ghcr.io/kyverno/kyverno:v1"}
    results:
      - {path: /spec/image, code: image-mirror-set, outcome: rewritten, to: "quay.example:443/mirror/kyverno/kyverno:v1"}

  - name: each prefix is kept, and a value with none of them is reported
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec:
        plugins: [{url: "oci://quay.io/acme/a:1"}, {url: "docker://quay.io/acme/b:1"}, {url: "quay.io/acme/c:1"}, {}]
    results:
      - {path: /spec/plugins/0/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/acme/a:1"}
      - {path: /spec/plugins/1/url, code: image-root, outcome: rewritten, to: "docker://quay.example:443/mirror/acme/b:1"}
      - {path: /spec/plugins/2/url, code: not-as-declared, outcome: uncovered, to: "quay.example:443/mirror/acme/c:1"}

  - name: a Pod's image changes only in Git
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec: {workers: ["nginx:1", "quay.example:443/mirror/acme/a:1"]}
    results:
      - {path: /spec/workers/0, code: image-root, outcome: deferred, to: "quay.example:443/mirror/library/nginx:1"}
      - {path: /spec/workers/1, code: already-mirrored, outcome: unchanged}

  - name: a Pod's image is not mended where the webhook sees no Pod
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: kube-system}
      spec: {workers: ["nginx:1"]}
    results:
      - {path: /spec/workers/0, code: pod-system-namespace, outcome: uncovered, to: "quay.example:443/mirror/library/nginx:1"}

  - name: URLs follow repositories, unless that would lose a query or lead to a registry
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec:
        git: https://github.com/acme/shop.git
        downloads:
          - https://files.acme.example/models/
          - https://files.acme.example/a.zip?version=2
          - https://charts.acme.example/a.tgz
          - https://elsewhere.example/a.zip
    results:
      - {path: /spec/git, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/acme/shop.git"}
      - {path: /spec/downloads/0, code: repository-mapped, outcome: rewritten, to: "https://files.corp.example/acme/models/"}
      - {path: /spec/downloads/1, code: repository-left, outcome: uncovered, to: "https://files.corp.example/acme/a.zip"}
      - {path: /spec/downloads/2, code: repository-left, outcome: uncovered}
      - {path: /spec/downloads/3, code: repository-unmapped, outcome: uncovered}

  - name: an HTTP chart repository moves to a registry only in a field that says how to spell one
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec:
        chart: {repo: "https://charts.acme.example", name: web, version: 1.0.0}
        charts: https://charts.acme.example
    results:
      - {path: /spec/chart/repo, code: repository-mapped, outcome: rewritten, to: "oci://quay.example:443/mirror/acme-charts"}
      - {path: /spec/charts, code: repository-left, outcome: uncovered, to: "quay.example:443/mirror/acme-charts"}

  - name: OCI charts move like images, with no library/ on Docker Hub, and a rule can rename one
    config:
      images: {rules: [{source: quay.io/acme/web, mirror: "quay.example:443/mirror/charts/shop"}]}
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec:
        chart: {repo: "oci://quay.io/acme", name: web}
        charts: oci://docker.io/acme
    results:
      - {path: /spec/chart/repo, code: image-rule, outcome: rewritten, to: "oci://quay.example:443/mirror/charts"}
      - {path: /spec/charts, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/acme"}
    writes: {/spec/chart/name: shop}

  - name: a catalog moves with its namespace, and a dead one is no reason to reject
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec:
        operator: {catalog: redhat-operators}
        catalog: community-operators
    results:
      - {path: /spec/operator/catalog, code: catalog-mirrored, outcome: rewritten, to: cs-redhat-operator-index-v4-22}
      - {path: /spec/catalog, code: catalog-disabled, outcome: uncovered}
    writes: {/spec/operator/namespace: openshift-marketplace}

  - name: a field can be outside spec, under any key, or an annotation
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata:
        name: w
        namespace: shop
        annotations: {acme.example/image: "quay.io/acme/a:1"}
      settings: {web: {image: "quay.io/acme/b:1"}, size: 3}
    results:
      - {path: /metadata/annotations/acme.example~1image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/acme/a:1"}
      - {path: /settings/web/image, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/acme/b:1"}

  - name: a field at the top has keys beside it too
    facts:
      - apiVersion: operators.coreos.com/v1alpha1
        kind: CatalogSource
        metadata: {name: mine, namespace: shop}
        spec: {image: "registry.corp.example/index:1"}
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      source: mine
      sourceNamespace: shop
    results:
      - {path: /source, code: catalog-other, outcome: unchanged}

  - name: two items that become the same both stay
    object:
      apiVersion: acme.example/v1
      kind: Widget
      metadata: {name: w, namespace: shop}
      spec:
        plugins: [{url: "oci://quay.io/acme/a:1"}, {url: "oci://ghcr.io/acme/a:1"}]
    results:
      - {path: /spec/plugins/0/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/acme/a:1"}
      - {path: /spec/plugins/1/url, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/acme/a:1"}
