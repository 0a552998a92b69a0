# Copy this to .github/workflows/mirrorgate.yaml. The runner needs curl, git, helm and kustomize.
name: mirrorgate
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install mirrorgate
        env:
          # Your own copy of the binary's archive, and its checksum from SHA256SUMS.
          ARCHIVE_URL: https://files.corp.example/mirrorgate.tar.gz
          ARCHIVE_SHA256: put-the-checksum-here
        run: |
          cd "$(mktemp -d)"
          curl -fsSL -o mirrorgate.tar.gz "$ARCHIVE_URL"
          echo "$ARCHIVE_SHA256  mirrorgate.tar.gz" | sha256sum --check
          tar -xzf mirrorgate.tar.gz
          pwd >>"$GITHUB_PATH"
      - name: Check
        env:
          MIRRORGATE_CONFIG: mirrorgate.yaml
          MIRRORGATE_FROM: cluster-resources
        # The first run writes the report. If it fails, the second says why in the log.
        run: |
          mirrorgate check --render . --fail-on uncovered -o sarif >mirrorgate.sarif ||
            { status=$?; mirrorgate check --render . || true; exit $status; }
      # GitHub Enterprise Server needs v3 of this action.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: mirrorgate
          path: mirrorgate.sarif
