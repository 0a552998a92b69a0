cases:
  - name: a default catalog moves to its counterpart
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: trustee, namespace: shop}
      spec: {name: trustee, source: redhat-operators, sourceNamespace: openshift-marketplace}
    results:
      - {path: /spec/source, code: catalog-mirrored, outcome: rewritten, to: cs-redhat-operator-index-v4-22}

  - name: the namespace moves with a mapped catalog
    config: {catalogs: {map: {redhat-operators: shop/team-operators}}}
    facts:
      - apiVersion: operators.coreos.com/v1alpha1
        kind: CatalogSource
        metadata: {name: team-operators, namespace: shop}
        spec: {sourceType: grpc, image: "registry.corp.example/team/index:1"}
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: trustee, namespace: shop}
      spec: {name: trustee, source: redhat-operators, sourceNamespace: openshift-marketplace}
    results:
      - {path: /spec/source, code: catalog-mapped, outcome: rewritten, to: team-operators}
    writes: {/spec/sourceNamespace: shop}

  - name: a default catalog that nothing mirrors is rejected
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: grafana, namespace: shop}
      spec: {name: grafana, source: community-operators, sourceNamespace: openshift-marketplace}
    results:
      - {path: /spec/source, code: catalog-disabled, outcome: denied}

  - name: a mirrored catalog stays
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: trustee, namespace: shop}
      spec: {name: trustee, source: cs-redhat-operator-index-v4-22, sourceNamespace: openshift-marketplace}
    results:
      - {path: /spec/source, code: catalog-other, outcome: unchanged}

  - name: turned off, it still points outside
    config: {modes: {subscriptions: "off"}}
    audited: false
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: trustee, namespace: shop}
      spec: {name: trustee, source: redhat-operators, sourceNamespace: openshift-marketplace}
    results:
      - {path: /spec/source, code: outside-catalog, outcome: uncovered, to: cs-redhat-operator-index-v4-22}
