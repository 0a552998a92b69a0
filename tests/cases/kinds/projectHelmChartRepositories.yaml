cases:
  - name: the console needs a web server
    object:
      apiVersion: helm.openshift.io/v1beta1
      kind: ProjectHelmChartRepository
      metadata: {name: a, namespace: shop}
      spec: {connectionConfig: {url: "https://github.com/validatedpatterns/shop/raw/main/charts"}}
    results:
      - {path: /spec/connectionConfig/url, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/shop/raw/main/charts"}
