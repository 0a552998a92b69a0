name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # .ci/run needs Debian, Rust and root. The node tests make namespaces and mounts, and containerd cannot keep
    # its layers on the container's own overlay, so /tmp is a volume.
    container:
      image: rust:1.95
      options: --privileged --volume /tmp
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
