# Run this Task after the one that clones your repository into the workspace.
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: mirrorgate
spec:
  params:
    - name: image
      type: string
      description: mirrorgate's image in your own mirror, such as quay.example:443/mirror/mirrorgate:VERSION
  workspaces:
    - name: source
  steps:
    - name: check
      image: $(params.image)
      workingDir: $(workspaces.source.path)
      env:
        - {name: MIRRORGATE_CONFIG, value: mirrorgate.yaml}
        - {name: MIRRORGATE_FROM, value: cluster-resources}
      # The image has no helm, so nothing is rendered, and a chart fails the gate as not-rendered.
      command: [/mirrorgate]
      args: [check, ., --fail-on, uncovered, -o, junit]
      # Nor has it a shell to redirect with. This field needs Tekton's `enable-api-fields: alpha`.
      # Without it, remove the field and `-o, junit`, and read the results in the step's log.
      stdoutConfig:
        path: $(workspaces.source.path)/mirrorgate.xml
