# For Helm 4, which takes a post-renderer only as a plug-in. Helm 3 takes the path of post-render instead.
apiVersion: v1
type: postrenderer/v1
name: mirrorgate
version: 0.2.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${HELM_PLUGIN_DIR}/post-render
