cases:
  - name: a disk is the launcher's
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachineInstance
      metadata: {name: a, namespace: shop}
      spec: {volumes: [{name: root, containerDisk: {image: "quay.io/containerdisks/fedora:41"}}]}
    results:
      - {path: /spec/volumes/0/containerDisk/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/containerdisks/fedora:41"}
