//! The root takes a name only if its host is known to be outside, and the new name to be the same thing.

use crate::support::objects::*;
use crate::support::*;

fn run(command: &[&str], settings: &Value, facts: &[Value], input: &str) -> Output {
    let folder = Folder::new();
    let config = folder.write("config.yaml", with(json!({"mirror": ROOT}), settings.clone()).to_string());
    let facts = folder.write("facts.yaml", stream(&[facts, &[red_hat_catalog(22)]].concat()));
    mirrorgate(&[command, &["-c", &config, "--from", &facts]].concat(), input)
}

/// Each case is an image and its code.
#[track_caller]
fn assert_codes(settings: Value, facts: &[Value], cases: &[(&str, &str)]) {
    let images = Vec::from_iter(cases.iter().map(|(image, _)| *image));
    let results = run(&["check", "-", "-ojson"], &settings, facts, &pod("p", &images).to_string()).results();
    assert_eq!(Vec::from_iter(results.iter().map(|row| (text(&row["from"]), text(&row["code"])))), cases);
}

fn blocking(entries: &[&str]) -> Value {
    openshift("Image", "cluster", json!({"registrySources": {"blockedRegistries": entries}}))
}

#[test]
fn a_host_is_outside_by_the_table_a_mirror_set_or_the_setting() {
    let settings =
        json!({"outside": ["*.Vendor.example", "10.9.9.9:5000"], "reachable": ["eu.vendor.example", "gcr.io"]});
    let facts =
        [digest_mirror("a", "mirrored.example/a", &mirrored("a")), tag_mirror("b", "*.b.example", "b.example/b")];
    let by_digest = format!("registry.corp.example/shop/web@{DIGEST}");
    let cases = [
        ("nginx", "image-root"),
        ("GHCR.io:443/shop/web:1", "image-root"),
        ("docker.elastic.co/beats/filebeat:9", "image-root"),
        ("123456789012.dkr.ecr.eu-west-1.amazonaws.com/web:1", "image-root"),
        ("mirrored.example/other/web:1", "image-root"),
        ("us.vendor.example:8443/web:1", "image-root"),
        ("10.9.9.9:5000/web:1", "image-root"),
        ("eu.vendor.example/web:1", "reachable"),
        ("gcr.io/shop/web:1", "reachable"),
        ("registry.corp.example/shop/web:1", "host-unknown"),
        (&by_digest, "host-unknown"),
        ("10.9.9.9:5001/web:1", "host-unknown"),
        ("registry:5000/web:1", "host-unknown"),
        ("mirrored.example:5000/a/web:1", "host-unknown"),
        ("quay.io.corp.example/web:1", "host-unknown"),
    ];
    assert_codes(settings, &facts, &cases);
    assert_codes(json!({"outside": ["*"]}), &[], &[("10.0.0.1:5000/a:1", "image-root"), ("localhost/a", "reachable")]);
    // A site's own registry in a cloud is inside, if the root is on it.
    assert_codes(json!({"mirror": "site.azurecr.io/m"}), &[], &[("site.azurecr.io/own/web:1", "reachable")]);
}

#[test]
fn a_tag_never_goes_to_the_path_of_another_host() {
    let facts = [
        tag_mirror("a", "quay.io/acme", &mirrored("acme")),
        digest_mirror("b", "ghcr.io/acme/app", &mirrored("acme/app")),
        tag_mirror("c", "ghcr.io/kyverno", &mirrored("kyverno")),
        digest_mirror("d", "registry.redhat.io/ubi9", &mirrored("ubi9")),
        tag_mirror("e", "quay.io/old", &mirrored("new")),
    ];
    let by_digest = format!("docker.io/acme/app:1@{DIGEST}");
    let cases = [
        ("quay.io/acme/app:1", "image-mirror-set"),
        ("ghcr.io/acme/app:1", "image-path-taken"),
        ("acme/app", "image-path-taken"),
        ("quay.io/ubi9/ubi:1", "image-path-taken"),
        ("quay.io/new/app:1", "image-path-taken"),
        ("ghcr.io/acme-labs/app:1", "image-root"),
        (&by_digest, "image-root"),
        ("reg.kyverno.io/kyverno/kyverno:v1", "image-root"),
        ("registry.redhat.io/ubi9/ubi:1", "image-root"),
        ("registry.access.redhat.com/ubi9/ubi:1", "image-root"),
        ("gcr.io/acme/app:1", "image-rule"),
    ];
    assert_codes(json!({"images": {"rules": [{"source": "gcr.io/acme", "mirror": mirrored("acme")}]}}), &facts, &cases);
}

#[test]
fn a_blocked_registry_is_reached_only_by_a_mirror_set_or_a_rule() {
    let facts = [
        blocking(&["docker.io", "ghcr.io/evil", "*.gcr.io", "quay.io/a/b:1", "untrusted.example"]),
        digest_mirror("a", "docker.io/bitnami", &mirrored("bitnami")),
    ];
    let cases = [
        ("nginx:1", "image-registry-blocked"),
        ("ghcr.io/evil/a:1", "image-registry-blocked"),
        ("eu.gcr.io/a/b:1", "image-registry-blocked"),
        ("quay.io/a/b:1", "image-registry-blocked"),
        ("untrusted.example/a:1", "image-registry-blocked"),
        ("quay.io/a/b:2", "image-root"),
        ("ghcr.io/evildoers/a:1", "image-root"),
        ("bitnami/redis:1", "image-root"),
        ("grafana/loki:1", "image-rule"),
    ];
    let rules = json!([{"source": "docker.io/grafana", "mirror": mirrored("grafana")}]);
    assert_codes(json!({"outside": ["*"], "images": {"rules": rules}}), &facts, &cases);
}

#[test]
fn the_warning_gives_both_lines_and_each_settles_it() {
    let sent = pod("p", &["10.1.2.3:5000/shop/web:1"]);
    let (stored, warning) = Server::with_facts(json!({"mirror": ROOT}), &[], &[]).admit(&review(&sent)).unwrap();
    assert_eq!(stored, sent);
    let lines = Vec::from_iter(warning.split('`').skip(1).step_by(2).map(|line| documents(line).remove(0)));
    let code = |line: &Value| run(&["check", "-", "-ojson"], line, &[], &sent.to_string()).row("p")["code"].clone();
    assert_eq!(Vec::from_iter(lines.iter().map(code)), ["reachable", "image-root"]);
    let row = run(&["check", "-", "-ojson"], &json!({}), &[], &sent.to_string()).row("p");
    assert_eq!((text(&row["outcome"]), text(&row["to"])), ("uncovered", &*mirrored("shop/web:1")));

    let strict = Server::with_facts(json!({"mirror": ROOT, "images": {"requireMirror": true}}), &[], &[]);
    assert_has(strict.admit(&review(&sent)).unwrap_err(), &["requireMirror", "reachable: [10.1.2.3:5000]"]);
}

#[test]
fn no_field_and_no_command_writes_the_root_without_evidence() {
    let facts = [tag_mirror("a", "quay.io/acme", &mirrored("acme")), blocking(&["gcr.io"])];
    let everywhere = |repository: &str| {
        let (image, (host, path)) = (format!("{repository}/app:1"), repository.split_once('/').unwrap());
        let split = json!({"image": {"registry": host, "repository": format!("{path}/app"), "tag": "1"}});
        let helm = json!({"valuesObject": {"image": image, "split": split}, "values": format!("image: {image}\n")});
        let with_env = json!({"containers": [{"name": "a", "env": [{"name": "RELATED_IMAGE_A", "value": image}]}]});
        stream(&[
            pod("p", &[&image]),
            within("kube-system", pod("system", &[&image])),
            deployment("d", &[&image]),
            object("v1", "Pod", "default", "env", with_env),
            object(
                "acme.example/v1",
                "Widget",
                "default",
                "w",
                json!({"image": image, "url": format!("oci://{image}")}),
            ),
            application(
                "chart",
                json!({"repoURL": repository, "chart": "app", "targetRevision": "1.0.0", "helm": helm}),
            ),
            application(
                "pins",
                json!({"repoURL": format!("oci://{repository}/app"), "kustomize": {"images": [image]}}),
            ),
            project("p", &[&format!("{repository}/app")]),
        ])
    };
    let with_evidence = run(&["rewrite", "-"], &json!({}), &facts, &everywhere("ghcr.io/free"));
    assert!(with_evidence.out.matches(ROOT).count() >= 8, "{}{}", with_evidence.out, with_evidence.err);
    for repository in ["registry.corp.example/shop", "10.0.0.1:5000/shop", "ghcr.io/acme", "gcr.io/shop"] {
        let input = everywhere(repository);
        assert_eq!(run(&["rewrite", "-"], &json!({}), &facts, &input).out, input);
    }
}

#[test]
fn a_bad_host_in_outside_is_refused_with_its_line() {
    let folder = Folder::new();
    let config = folder.write("config.yaml", format!("mirror: {ROOT}\noutside:\n  - a.example\n  - b.example/team\n"));
    assert_has(mirrorgate(&["check", "-", "-c", &config], "").exits(2).err, &["config.yaml:4", "outside", "no path"]);
}
