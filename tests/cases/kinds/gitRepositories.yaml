cases:
  - name: the URL is mapped
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git", provider: generic}
    results:
      - {path: /spec/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}

  - name: a host that is no well-known forge is reported too
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://git.vendor.example/team/deploy"}
    results:
      - {path: /spec/url, code: repository-unmapped, outcome: uncovered}

  - name: the old host's Secret keeps it where it is
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git", secretRef: {name: github}}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: the mirror's Secret takes its place
    config: {mirrorSecrets: [{mirror: "https://git.corp.example", kinds: [gitRepositories], secret: mirror}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git", secretRef: {name: github}}
    results:
      - {path: /spec/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/shop.git"}
    writes: {/spec/secretRef/name: "mirror"}

  - name: another mirror's Secret does not
    config: {mirrorSecrets: [{mirror: "quay.example:443/mirror", kinds: [gitRepositories], secret: mirror}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git", secretRef: {name: github}}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: no Secret replaces a provider's identity
    config: {mirrorSecrets: [{mirror: "https://git.corp.example", kinds: [gitRepositories], secret: mirror}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git", provider: azure}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: a proxy may reach the old host
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git", proxySecretRef: {name: proxy}}
    results:
      - {path: /spec/url, code: credentials-left, outcome: uncovered, to: "https://git.corp.example/vp/shop.git"}

  - name: an SSH mirror is spelled with its scheme
    config: {repositories: [{source: "https://github.com/validatedpatterns", mirror: "git@git.corp.example:vp"}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "ssh://git@github.com/validatedpatterns/shop.git"}
    results:
      - {path: /spec/url, code: repository-mapped, outcome: rewritten, to: "ssh://git@git.corp.example/vp/shop.git"}

  - name: HTTPS does not become SSH without a key
    config: {repositories: [{source: "https://github.com/validatedpatterns", mirror: "git@git.corp.example:vp"}]}
    object:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: a, namespace: shop}
      spec: {interval: 1h, url: "https://github.com/validatedpatterns/shop.git"}
    results:
      - {path: /spec/url, code: repository-left, outcome: uncovered, to: "ssh://git@git.corp.example/vp/shop.git"}
