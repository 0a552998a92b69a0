//! Names that Kyverno, sigstore's policy-controller or Tekton verifies.

use crate::support::objects::*;
use crate::support::*;

const IMAGE: &str = "ghcr.io/acme/web:1";
const GIT: &str = "https://github.com/validatedpatterns/tasks.git";

/// An entry of `verifyImages`.
fn signed_by(key: &str, patterns: &[&str]) -> Value {
    json!({"imageReferences": patterns, "attestors": [{"entries": [{"keys": {"publicKeys": key}}]}]})
}

fn kyverno(entries: &[Value]) -> Value {
    object("kyverno.io/v1", "ClusterPolicy", "", "signed", json!({"rules": [{"name": "a", "verifyImages": entries}]}))
}

fn of_tenant(namespace: &str, patterns: &[&str]) -> Value {
    with(within(namespace, kyverno(&[signed_by("a", patterns)])), json!({"kind": "Policy"}))
}

fn sigstore(name: &str, globs: &[&str]) -> Value {
    let images = Vec::from_iter(globs.iter().map(|glob| json!({"glob": glob})));
    let spec = json!({"images": images, "authorities": [{"key": {"secretRef": {"name": name}}}]});
    object("policy.sigstore.dev/v1beta1", "ClusterImagePolicy", "", name, spec)
}

fn validating(glob: &str) -> Value {
    let spec = json!({"matchImageReferences": [{"glob": glob}]});
    object("policies.kyverno.io/v1alpha1", "ImageValidatingPolicy", "", "signed", spec)
}

fn tekton(patterns: &[&str]) -> Value {
    let resources = Vec::from_iter(patterns.iter().map(|pattern| json!({"pattern": pattern})));
    object("tekton.dev/v1alpha1", "VerificationPolicy", "default", "signed", json!({"resources": resources}))
}

fn request(resolver: &str, parameter: &str, value: &str) -> Value {
    let spec = json!({"params": [{"name": parameter, "value": value}]});
    let request = object("resolution.tekton.dev/v1beta1", "ResolutionRequest", "default", "r", spec);
    labelled(request, "resolution.tekton.dev/type", resolver)
}

/// Whether `check` leaves the object's reference, when the policies are among the same files.
fn is_left(object: &Value, policies: &[Value]) -> bool {
    let input = stream(&[policies, std::slice::from_ref(object)].concat());
    let row = check(&input, &[]).row(text(&object["metadata"]["name"]));
    assert!(row["code"] == "image-signature-policy" || row["outcome"] == "rewritten", "{row}");
    row["outcome"] != "rewritten"
}

#[test]
fn an_image_keeps_its_name_if_the_new_one_escapes_a_demand() {
    let (acme, on_mirror) = ("ghcr.io/acme/*", &*mirrored("acme/*"));
    let skipping = |pattern: &str| with(signed_by("a", &["*"]), json!({"skipImageReferences": [pattern]}));
    let costly = "*a".repeat(5000);
    for (image, policies, expected) in [
        (IMAGE, vec![kyverno(&[signed_by("a", &[acme])])], true),
        (IMAGE, vec![kyverno(&[signed_by("a", &["ghcr.io/*"])])], true),
        (IMAGE, vec![kyverno(&[signed_by("a", &["ghcr.io/{{ request.namespace }}/*"])])], true),
        (IMAGE, vec![kyverno(&[json!({"image": acme, "key": "a"})])], true),
        (IMAGE, vec![kyverno(&[signed_by("a", &["ghcr.io/other/*"])])], false),
        (IMAGE, vec![kyverno(&[signed_by("a", &["*"])])], false),
        (IMAGE, vec![kyverno(&[signed_by("a", &[acme, on_mirror])])], false),
        (IMAGE, vec![kyverno(&[signed_by("a", &[acme]), signed_by("a", &[on_mirror])])], false),
        (IMAGE, vec![kyverno(&[signed_by("a", &[acme]), signed_by("b", &[on_mirror])])], true),
        (IMAGE, vec![kyverno(&[signed_by("a", &[on_mirror])])], false),
        (IMAGE, vec![kyverno(&[skipping(on_mirror)])], true),
        (IMAGE, vec![kyverno(&[skipping(acme)])], false),
        ("nginx", vec![kyverno(&[signed_by("a", &["docker.io/nginx:*"])])], true),
        (IMAGE, vec![of_tenant("default", &[acme])], true),
        (IMAGE, vec![of_tenant("other", &[acme])], false),
        (IMAGE, vec![of_tenant("default", &[&costly])], true),
        (IMAGE, vec![of_tenant("other", &[&costly])], false),
        (IMAGE, vec![validating(acme)], true),
        (IMAGE, vec![sigstore("a", &["ghcr.io/**"])], true),
        (IMAGE, vec![sigstore("a", &["ghcr.io/*"])], false),
        (IMAGE, vec![sigstore("a", &[acme]), sigstore("b", &["**"])], true),
        ("nginx:1", vec![sigstore("a", &["index.docker.io/library/*"])], true),
        ("nginx:1", vec![sigstore("a", &["*"])], true),
    ] {
        assert_eq!(is_left(&pod("p", &[image]), &policies), expected, "{image} under {}", json!(policies));
    }
}

#[test]
fn a_guest_is_verified_too_and_a_pull_that_works_gets_no_new_demand() {
    let (lifted, sent) = ([kyverno(&[signed_by("a", &["ghcr.io/*"])])], pod("p", &[IMAGE]));
    assert_eq!(Server::with_facts(json!({}), &lifted, &[]).first_image(&guest(sent.clone())), IMAGE);
    let ignoring = json!({"images": {"ignoreSignaturePolicies": true}});
    assert_eq!(Server::with_facts(ignoring, &lifted, &[]).image(IMAGE), mirrored("acme/web:1"));
    let added = [sigstore("a", &[&mirrored("**")]), tag_mirror("t", "ghcr.io/acme", &mirrored("acme"))];
    assert_eq!(Server::with_facts(json!({}), &added, &[]).admit(&review(&sent)).unwrap(), (sent, String::new()));
}

#[test]
fn what_tekton_fetches_keeps_a_name_that_its_policy_matches() {
    let (bundle, git) = (request("bundles", "bundle", IMAGE), request("git", "url", GIT));
    for (sent, policy, expected) in [
        (&bundle, tekton(&["ghcr.io/acme/.*"]), true),
        (&bundle, tekton(&["^ghcr.io/acme/web$"]), true),
        (&bundle, tekton(&["ghcr.io"]), true),
        (&bundle, tekton(&[r"\Qghcr.io\E.*"]), true),
        (&bundle, tekton(&["ghcr.io/acme/.*", &mirrored("acme/.*")]), false),
        (&bundle, tekton(&[".*"]), false),
        (&bundle, tekton(&["quay.io/.*"]), false),
        (&bundle, within("other", tekton(&["ghcr.io/.*"])), false),
        (&git, tekton(&[GIT]), true),
        (&git, tekton(&[r"^git\+https://github.com/.*"]), true),
        (&git, tekton(&["https://(github.com|git.corp.example)/.*"]), false),
        (&request("http", "url", GIT), tekton(&["https://github.com/.*"]), true),
        (&pod("p", &[IMAGE]), tekton(&["ghcr.io/.*"]), false),
    ] {
        assert_eq!(is_left(sent, std::slice::from_ref(&policy)), expected, "{sent} under {policy}");
    }
}

#[test]
fn rewrite_edits_nothing_in_a_signed_task_even_with_uncovered() {
    let steps = json!([{"image": IMAGE}, {"image": IMAGE, "script": format!("git clone {GIT}")}]);
    let task = object("tekton.dev/v1", "Task", "default", "t", json!({"steps": steps}));
    let rewritten = |task: &Value| {
        mirrorgate(&[&["rewrite", "-", "--uncovered"], &EXAMPLES[..]].concat(), &task.to_string()).json()
    };
    let signed = annotated(task.clone(), "tekton.dev/signature", "c2ln");
    assert_eq!(rewritten(&signed), signed);
    assert!(!rewritten(&task).to_string().contains("github.com"));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replica_starts_without_the_verifiers_and_follows_them_with_its_own_role() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    server.await_fact("clusterimagepolicies.policy.sigstore.dev", "absent");
    let (running, bundle) = (pod("p", &[IMAGE]), request("bundles", "bundle", IMAGE));
    let cases = [
        (kyverno(&[signed_by("a", &["ghcr.io/*"])]), &running),
        (of_tenant("default", &["ghcr.io/*"]), &running),
        (validating("ghcr.io/*"), &running),
        (sigstore("a", &["ghcr.io/**"]), &running),
        (tekton(&["ghcr.io/.*"]), &bundle),
    ];
    for (policy, _) in &cases {
        cluster.define_kind_of(policy);
    }
    for (policy, sent) in cases {
        assert_ne!(server.create(sent), *sent);
        cluster.put(&policy);
        eventually("the policy holds", || server.create(sent) == *sent);
        cluster.delete(&policy);
        eventually("the policy is gone", || server.create(sent) != *sent);
    }
    server.await_fact("clusterimagepolicies", "absent");
}
