cases:
  - name: a default catalog in matchLabels moves to its counterpart
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: pipelines}
      spec:
        source:
          catalog:
            packageName: pipelines
            selector:
              matchLabels: {olm.operatorframework.io/metadata.name: openshift-redhat-operators}
    results:
      - {path: /spec/source/catalog/selector/matchLabels/olm.operatorframework.io~1metadata.name, code: catalog-mirrored, outcome: rewritten, to: cc-redhat-operator-index-v4-22}

  - name: of several choices, one that works is enough
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: pipelines}
      spec:
        source:
          catalog:
            packageName: pipelines
            selector:
              matchExpressions:
                - {key: olm.operatorframework.io/metadata.name, operator: NotIn, values: [openshift-redhat-operators]}
                - {key: olm.operatorframework.io/metadata.name, operator: In, values: [openshift-community-operators, openshift-certified-operators]}
    results:
      - {path: /spec/source/catalog/selector/matchExpressions/1/values/0, code: catalog-disabled, outcome: uncovered}
      - {path: /spec/source/catalog/selector/matchExpressions/1/values/1, code: catalog-mirrored, outcome: rewritten, to: cc-certified-operator-index-v4-22}

  - name: a default catalog that nothing mirrors is rejected
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: grafana}
      spec:
        source:
          catalog:
            packageName: grafana
            selector:
              matchLabels: {olm.operatorframework.io/metadata.name: openshift-community-operators}
    results:
      - {path: /spec/source/catalog/selector/matchLabels/olm.operatorframework.io~1metadata.name, code: catalog-disabled, outcome: denied}
