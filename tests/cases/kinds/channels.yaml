cases:
  - name: a Git repository
    object:
      apiVersion: apps.open-cluster-management.io/v1
      kind: Channel
      metadata: {name: a, namespace: shop}
      spec: {type: GitHub, pathname: "https://github.com/validatedpatterns/shop.git"}
    results:
      - {path: /spec/pathname, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: a registry cannot be pasted for a chart repository
    object:
      apiVersion: apps.open-cluster-management.io/v1
      kind: Channel
      metadata: {name: a, namespace: shop}
      spec: {type: HelmRepo, pathname: "https://charts.validatedpatterns.io"}
    results:
      - {path: /spec/pathname, code: repository-left, outcome: uncovered}

  - name: a namespace fetches nothing
    object:
      apiVersion: apps.open-cluster-management.io/v1
      kind: Channel
      metadata: {name: a, namespace: shop}
      spec: {type: Namespace, pathname: shop}
    results: []
