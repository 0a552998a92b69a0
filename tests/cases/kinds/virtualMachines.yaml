cases:
  - name: disks are left to the launcher and to the DataVolume
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {name: a, namespace: shop}
      spec:
        dataVolumeTemplates:
          - spec: {source: {registry: {url: "docker://quay.io/containerdisks/fedora:41"}}}
          - spec: {source: {registry: {url: "docker://quay.io/containerdisks/fedora:41", secretRef: quay}}}
        template: {spec: {volumes: [{name: root, containerDisk: {image: "quay.io/containerdisks/fedora:41"}}]}}
    results:
      - {path: /spec/dataVolumeTemplates/0/spec/source/registry/url, code: image-root, outcome: deferred, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}
      - {path: /spec/dataVolumeTemplates/1/spec/source/registry/url, code: credentials-left, outcome: uncovered, to: "docker://quay.example:443/mirror/containerdisks/fedora:41"}
      - {path: /spec/template/spec/volumes/0/containerDisk/image, code: image-root, outcome: deferred, to: "quay.example:443/mirror/containerdisks/fedora:41"}
