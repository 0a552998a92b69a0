//! Dockerfiles inside objects.

use super::*;

const STAGES: &str = r#"apiVersion: shop.example/v1
kind: Widget
metadata: {name: x}
spec:
  dockerfile: |
    ARG BASE=registry.access.redhat.com/ubi9/ubi:9.6
    ARG GO=1.22
    # FROM commented:1
    FROM --platform=$BUILDPLATFORM golang:${GO} AS Build
    RUN <<EOF python3
    from os import path
    EOF
    from \
      node:20 as web
    LABEL source=https://github.com/a/label
    RUN git clone https://github.com/a/b
    FROM build AS test
    FROM scratch
    COPY --from=0 /a /a
    COPY --chown=1 --from=web /a /a
    COPY --from=quay.io/a/b:1 /a /a
    FROM ${BASE}
"#;

#[test]
fn a_dockerfile_gives_its_real_bases_with_their_lines() {
    let rows = check(STAGES, &[]).results();
    let line = |row: &Value| format!("{} {} {}", row["line"], text(&row["from"]), text(&row["to"])).replace(ROOT, "M");
    let expected = [
        "6 registry.access.redhat.com/ubi9/ubi:9.6 M/ubi9/ubi:9.6",
        "9 golang:${GO} M/library/golang:${GO}",
        "14 node:20 M/library/node:20",
        "16 https://github.com/a/b ",
        "21 quay.io/a/b:1 M/a/b:1",
    ];
    assert_eq!(Vec::from_iter(rows.iter().map(line)), expected);
    assert!(rows.iter().all(|row| row["outcome"] == "uncovered"));
    assert!(needed_images(&yaml(STAGES)).contains(&"docker.io/library/golang:1.22".into()));
    assert_advice_works(&yaml(STAGES));
}

#[test]
fn a_build_replaces_parts_of_its_dockerfile() {
    let build = resource(
        "build.openshift.io/v1",
        "BuildConfig",
        json!({
            "source": {
                "dockerfile": "ARG TOOLS=old:1\nFROM $TOOLS\nFROM assets\nFROM replaced:1\n",
                "images": [{"from": {"kind": "ImageStreamTag", "name": "assets:1"}, "as": ["assets"]}],
            },
            "strategy": {"dockerStrategy": {
                "from": {"kind": "ImageStreamTag", "name": "base:1"},
                "buildArgs": [{"name": "TOOLS", "value": IMAGE}],
            }},
        }),
    );
    assert_eq!(advice(&build), ["uncovered quay.io/a/b:1 M/a/b:1"]);
    assert_advice_works(&build);
}
