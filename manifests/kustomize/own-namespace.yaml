# An overlay's `namespace: tools` would rename the Namespace, and so label yours, and delete it with the rest.
# This makes such a build fail with "found multiple possible referrals": the label `mirrorgate` is taken for a reference
# to all that had that name, and these no longer agree. For another namespace, commit `mirrorgate manifests -n tools`.
nameReference:
  - version: v1
    fieldSpecs:
      - {kind: Namespace, path: metadata/labels/app.kubernetes.io\/name}
