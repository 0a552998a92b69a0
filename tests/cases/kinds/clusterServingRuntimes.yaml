cases:
  - name: its containers become a Pod
    object:
      apiVersion: serving.kserve.io/v1alpha1
      kind: ClusterServingRuntime
      metadata: {name: a}
      spec: {containers: [{name: server, image: "vllm/vllm-openai:v0.9"}]}
    results:
      - {path: /spec/containers/0/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/vllm/vllm-openai:v0.9"}
