cases:
  - name: a web server stays one
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {repo: "https://github.com/validatedpatterns/shop/raw/main/charts", chart: shop}
    results:
      - {path: /spec/repo, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop/raw/main/charts"}

  - name: a registry goes into the chart's URL
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {repo: "https://charts.validatedpatterns.io", chart: acm, version: 0.1.0}
    results:
      - {path: /spec/chart, code: repository-mapped, outcome: rewritten, to: "oci://quay.example:443/mirror/validatedpatterns/acm"}
    writes: {/spec/repo: ""}

  - name: a chart in a registry
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {chart: "oci://ghcr.io/shop/web", version: 0.1.0}
    results:
      - {path: /spec/chart, code: image-root, outcome: rewritten, to: "oci://quay.example:443/mirror/shop/web"}

  - name: a packed chart
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {chart: "https://github.com/validatedpatterns/shop/raw/main/web.tgz"}
    results:
      - {path: /spec/chart, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop/raw/main/web.tgz"}

  - name: one of k3s's own
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {chart: "https://%{KUBERNETES_API}%/static/charts/traefik.tgz"}
    results: []

  - name: the old host's password
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {repo: "https://github.com/validatedpatterns/shop/raw/main/charts", chart: shop, authSecret: {name: github}}
    results:
      - {path: /spec/repo, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop/raw/main/charts"}

  - name: a web server's password is no use to a registry
    object:
      apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: a, namespace: shop}
      spec: {repo: "https://charts.validatedpatterns.io", chart: acm, authSecret: {name: vendor}}
    results:
      - {path: /spec/repo, code: credentials-left, outcome: uncovered}
