cases:
  - name: Git generators at the top, in a matrix and in a merge
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        generators:
          - git: {repoURL: "https://github.com/validatedpatterns/top"}
          - matrix:
              generators:
                - clusters: {}
                - git: {repoURL: "https://github.com/validatedpatterns/matrix"}
          - merge:
              generators:
                - git: {repoURL: "https://github.com/validatedpatterns/merge"}
                - git: {repoURL: "https://gitlab.com/shop/unmapped"}
    results:
      - {path: /spec/generators/0/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/top"}
      - {path: /spec/generators/1/matrix/generators/1/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/matrix"}
      - {path: /spec/generators/2/merge/generators/0/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/merge"}
      - {path: /spec/generators/2/merge/generators/1/git/repoURL, code: repository-unmapped, outcome: uncovered}

  - name: a matrix and a merge, each nested in the other and in itself
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        generators:
          - matrix:
              generators:
                - merge: {generators: [{git: {repoURL: "https://github.com/validatedpatterns/a"}}]}
                - matrix: {generators: [{git: {repoURL: "https://github.com/validatedpatterns/b"}}]}
          - merge:
              generators:
                - matrix: {generators: [{git: {repoURL: "https://github.com/validatedpatterns/c"}}]}
                - merge: {generators: [{git: {repoURL: "https://github.com/validatedpatterns/d"}}]}
    results:
      - {path: /spec/generators/0/matrix/generators/0/merge/generators/0/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/a"}
      - {path: /spec/generators/0/matrix/generators/1/matrix/generators/0/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/b"}
      - {path: /spec/generators/1/merge/generators/0/matrix/generators/0/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/c"}
      - {path: /spec/generators/1/merge/generators/1/merge/generators/0/git/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/d"}

  - name: the template is left to its Applications
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        generators: [{clusters: {}}]
        template:
          spec:
            sources:
              - {repoURL: "https://github.com/validatedpatterns/shop"}
              - {repoURL: "{{url}}"}
    results:
      - {path: /spec/template/spec/sources/0/repoURL, code: repository-mapped, outcome: deferred, to: "https://git.corp.example/vp/shop"}
      - {path: /spec/template/spec/sources/1/repoURL, code: unresolved, outcome: unchanged}

  - name: a Git generator's URL is mapped in the list that gives it
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        generators:
          - matrix:
              generators:
                - list: {elements: [{url: "https://github.com/validatedpatterns/a"}, {url: "https://gitlab.com/shop/unmapped"}]}
                - git: {repoURL: "{{ .url }}"}
          - matrix:
              generators:
                - clusters: {values: {repo: "https://github.com/validatedpatterns/b"}}
                - git: {repoURL: "{{values.repo}}"}
    results:
      - {path: /spec/generators/0/matrix/generators/1/git/repoURL, code: unresolved, outcome: unchanged}
      - {path: /spec/generators/1/matrix/generators/1/git/repoURL, code: unresolved, outcome: unchanged}
      - {path: /spec/generators/0/matrix/generators/0/list/elements/0/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/a"}
      - {path: /spec/generators/0/matrix/generators/0/list/elements/1/url, code: repository-unmapped, outcome: uncovered}
      - {path: /spec/generators/1/matrix/generators/0/clusters/values/repo, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/b"}

  - name: a parameter that also names the Applications is left, and one that is not shown is not passed for fine
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        generators:
          - matrix:
              generators:
                - list: {elements: [{url: "https://github.com/validatedpatterns/a"}]}
                - git: {repoURL: "{{.url}}"}
          - matrix:
              generators:
                - clusters: {}
                - git: {repoURL: "{{.metadata.annotations.repo}}"}
        template:
          metadata: {name: "{{ .url | sha1sum }}"}
    results:
      - {path: /spec/generators/0/matrix/generators/1/git/repoURL, code: unresolved, outcome: unchanged}
      - {path: /spec/generators/1/matrix/generators/1/git/repoURL, code: generator-parameter, outcome: uncovered}
      - {path: /spec/generators/0/matrix/generators/0/list/elements/0/url, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/a"}

  - name: under RollingSync, the template and its parameters are rewritten
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        strategy: {type: RollingSync}
        generators:
          - list:
              elements: [{url: "https://github.com/validatedpatterns/a", team: a}]
              template: {spec: {source: {repoURL: "https://github.com/validatedpatterns/{{team}}"}}}
        template:
          spec:
            source:
              repoURL: "{{url}}"
              helm: {parameters: [{name: image, value: "quay.io/shop/web:{{tag}}"}]}
              kustomize: {images: ["web=quay.io/shop/web@{{digest}}"]}
    results:
      - {path: /spec/generators/0/list/elements/0/url, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/a"}
      - {path: /spec/template/spec/source/repoURL, code: unresolved, outcome: unchanged}
      - {path: /spec/template/spec/source/helm/parameters/0/value, code: image-root, outcome: rewritten, to: "quay.example:443/mirror/shop/web:{{tag}}"}
      - {path: /spec/template/spec/source/kustomize/images/0, code: image-root, outcome: rewritten, to: "web=quay.example:443/mirror/shop/web@{{digest}}"}
      - {path: /spec/generators/0/list/template/spec/source/repoURL, code: repository-mapped, outcome: rewritten, to: "https://git.corp.example/vp/{{team}}"}

  - name: a placeholder that decides between two rules is left to the Applications
    config:
      repositories:
        - {source: "https://github.com/shop", mirror: "https://git.corp.example/shop"}
        - {source: "https://github.com/shop/secret", mirror: "https://vault.corp.example/secret"}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        strategy: {type: RollingSync}
        template: {spec: {source: {repoURL: "https://github.com/shop/{{name}}"}}}
    results:
      - {path: /spec/template/spec/source/repoURL, code: unresolved, outcome: deferred}

  - name: a parameter that a selector tests, or whose map is read whole, is left
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shops, namespace: gitops}
      spec:
        generators:
          - selector: {matchExpressions: [{key: tested, operator: Exists}]}
            matrix:
              generators:
                - list: {elements: [{tested: "https://github.com/validatedpatterns/a"}]}
                - git: {repoURL: "{{.tested}}"}
          - matrix:
              generators:
                - list: {elements: [{repo: {url: "https://github.com/validatedpatterns/b"}}]}
                - git: {repoURL: "{{.repo.url}}"}
        template:
          metadata: {name: "{{ .repo | toJson | sha1sum }}"}
    results:
      - {path: /spec/generators/0/matrix/generators/1/git/repoURL, code: unresolved, outcome: unchanged}
      - {path: /spec/generators/1/matrix/generators/1/git/repoURL, code: unresolved, outcome: unchanged}
      - {path: /spec/generators/0/matrix/generators/0/list/elements/0/tested, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/a"}
      - {path: /spec/generators/1/matrix/generators/0/list/elements/0/repo/url, code: outside-url, outcome: uncovered, to: "https://git.corp.example/vp/b"}
