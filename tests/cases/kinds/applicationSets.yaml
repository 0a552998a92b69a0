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
