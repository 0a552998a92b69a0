# Add this job to .gitlab-ci.yml.
mirrorgate:
  # An image of your own with curl, git, helm and kustomize. mirrorgate's image has no shell, so GitLab cannot use it.
  image: quay.example:443/mirror/ci/tools:1
  variables:
    # Your own copy of the binary's archive, and its checksum from SHA256SUMS.
    ARCHIVE_URL: https://files.corp.example/mirrorgate.tar.gz
    ARCHIVE_SHA256: put-the-checksum-here
    MIRRORGATE_CONFIG: mirrorgate.yaml
    MIRRORGATE_FROM: cluster-resources
  before_script:
    - bin=$(mktemp -d)
    - curl -fsSL -o "$bin/mirrorgate.tar.gz" "$ARCHIVE_URL"
    - echo "$ARCHIVE_SHA256  $bin/mirrorgate.tar.gz" | sha256sum -c
    - tar -xzf "$bin/mirrorgate.tar.gz" -C "$bin"
    - export PATH="$bin:$PATH"
  script:
    - mirrorgate check --render . --fail-on uncovered -o junit >mirrorgate.xml
  artifacts:
    when: always
    reports:
      junit: mirrorgate.xml
