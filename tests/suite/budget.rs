//! The budget of one review: what fits, and what happens past it.

use crate::support::objects::*;
use crate::support::*;

const OVER: &str = "too large or too complex for one review";
const IMAGE: &str = "quay.io/a/b:1";

fn with_labels(object: Value, count: usize) -> Value {
    let labels = serde_json::Map::from_iter((0..count).map(|index| (format!("l{index}"), json!(""))));
    with(object, json!({"metadata": {"labels": labels}}))
}

fn with_aliases(application: Value) -> Value {
    let level = |level: usize| format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(","));
    let values = format!("a0: &a0 {{image: {IMAGE}}}\n{}", String::from_iter((1..=4).map(level)));
    with(application, json!({"spec": {"source": {"helm": {"values": values}}}}))
}

#[test]
#[ignore = "sends some fifty reviews of 3 MB, which takes a quarter of a minute; scripts/test runs it"]
fn the_largest_of_each_costly_review_is_admitted_as_it_is_with_a_warning_and_a_count() {
    let server = Server::with_facts(costly::config(), &costly::facts(), &[]);
    // One long text fits, however long.
    let fit = ["escapes in an annotation", "escapes far apart"];
    for (before, costly) in costly::ALL.iter().filter(|costly| !fit.contains(&costly.name)).enumerate() {
        let answer = server.ask("/mutate", &(costly.review)(costly.largest()));
        assert!(answer["allowed"] == true && answer["patch"].is_null(), "{}", costly.name);
        assert!(answer["warnings"].to_string().contains(OVER), "{}: {}", costly.name, answer["warnings"]);
        assert_eq!(server.metric("over_budget_total", &["mutate"]), before as f64 + 1.0);
    }
    assert_eq!(server.image(IMAGE), mirrored("a/b:1"));
}

#[test]
fn what_the_manual_names_fits_even_as_an_update() {
    let server = Server::with_facts(costly::config(), &[], &[]);
    let setting = |index| {
        format!(
            "component{index}:\n  # What this part of the chart is for, and why.\n  # What becomes of it if this is left out, and where to read more about that.\n  replicas: 2\n  enabled: true\n"
        )
    };
    let values = format!("image: {IMAGE}\n{}", String::from_iter((0..1400).map(setting)));
    assert!(values.len() > 230_000);
    let images = String::from_iter((0..1000).map(|index| format!("part{index}:\n  image: quay.io/a/b{index}:1\n")));
    let sources = vec![json!({"repoURL": "quay.io/charts", "chart": "a", "targetRevision": "1.0.0"}); 1500];
    let entries = Vec::from_iter((0..300).map(|index| format!("quay.io/team-{index}/*")));
    for (sent, rewritten) in [
        (application("a", json!({"helm": {"values": values}})), 1),
        (application("a", json!({"helm": {"values": images}})), 1000),
        (with(application("a", Value::Null), json!({"spec": {"sources": sources}})), 1500),
        (pod("p", &vec![IMAGE; 4000]), 4000),
        (project("p", &Vec::from_iter(entries.iter().map(String::as_str))), 300),
    ] {
        let stored = server.create(&sent);
        assert_eq!(stored["spec"].to_string().matches(ROOT).count(), rewritten);
        assert!(server.admit(&update(&stored, &sent)).unwrap().0["spec"] == stored["spec"]);
        // An apply leaves the annotation in the object.
        let applied = with(stored.clone(), json!({"spec": sent["spec"]}));
        assert!(server.admit(&update(&stored, &applied)).unwrap().0 == stored);
    }
    assert_eq!(server.metric("over_budget_total", &[]), 0.0);
}

#[test]
fn under_require_mirror_what_was_not_looked_at_is_rejected() {
    let facts = [labelled(namespace("trial"), "mirrorgate.io/mode", "audit")];
    let server = Server::with_facts(json!({"images": {"requireMirror": true}}), &facts, &[]);
    let deep = (0..110).fold(json!(1), |inner, _| json!([inner]));
    let crowded = with_labels(pod("p", &[IMAGE]), 101_000);
    for sent in [
        crowded.clone(),
        pod("p", &vec![IMAGE; 20_000]),
        with(pod("p", &[IMAGE]), json!({"spec": {"imagePullSecrets": deep}})),
        with(crowded.clone(), json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}})),
        with_aliases(acm("a", "own")),
    ] {
        assert_has(server.admit(&review(&sent)).unwrap_err(), &["requireMirror", OVER]);
    }
    let changed = with(crowded.clone(), json!({"spec": pod("p", &["quay.io/a/b:2"])["spec"]}));
    assert!(server.admit(&update(&crowded, &changed)).is_err());
    let stored = with_aliases(acm("a", "own"));
    let syncing = with(stored.clone(), json!({"operation": {"sync": {"source": {"repoURL": "https://a.example"}}}}));
    assert!(server.admit(&update(&stored, &syncing)).is_err() && server.admit(&update(&syncing, &stored)).is_ok());

    let leaving = with(changed, json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
    for harmless in [
        update(&crowded, &labelled(crowded.clone(), "one", "more")),
        update(&crowded, &leaving),
        review(&labelled(crowded.clone(), "mirrorgate.io/mode", "off")),
        review(&within("kube-system", crowded.clone())),
    ] {
        assert!(server.admit(&harmless).is_ok());
    }
    assert_has(server.warnings(&within("trial", crowded)), &["would reject", OVER]);
}

#[test]
fn check_says_what_the_webhook_gives_up_on_and_rewrite_still_corrects_it() {
    for sent in [with_aliases(acm("a", "own")), with_labels(pod("p", &[IMAGE]), 101_000)] {
        let results = check(&sent.to_string(), &["--fail-on", "uncovered"]).exits(1).results();
        assert_eq!((&results[0]["code"], &results[0]["outcome"]), (&json!("over-budget"), &json!("uncovered")));
        assert!(sent["kind"] != "Pod" || results[1]["to"] == mirrored("a/b:1"), "{results:?}");
    }
    let server = Server::example(&[]);
    let agreed = [93, 94].map(|levels| {
        let deep = (0..levels).fold(json!(1), |inner, _| json!([inner]));
        let sent = with(acm("a", "own"), json!({"spec": {"source": {"helm": {"valuesObject": deep}}}}));
        [server.warnings(&sent).contains(OVER), check(&sent.to_string(), &[]).out.contains(OVER)]
    });
    assert_eq!(agreed, [[false; 2], [true; 2]]);
    let crowded = pod("p", &vec![IMAGE; 10_000]).to_string();
    let rewritten = mirrorgate(&["rewrite", "-", "--mirror", ROOT], &crowded).exits(0).out;
    assert_eq!(rewritten.matches(ROOT).count(), 10_000);
}

#[test]
fn helm_values_that_are_too_long_are_left_with_a_warning_and_the_rest_is_rewritten() {
    let values = format!("image: {IMAGE}\nlist: [{}]", "a,".repeat(150_000));
    let sent = with(acm("a", "own"), json!({"spec": {"source": {"helm": {"values": values}}}}));
    let (stored, warnings) = Server::example(&[]).admit(&review(&sent)).unwrap();
    assert!(stored["spec"]["source"]["helm"] == sent["spec"]["source"]["helm"]);
    assert_eq!(stored["spec"]["source"]["repoURL"], mirrored("validatedpatterns"));
    assert_has(warnings, &["/spec/source/helm/values: Helm values over 256 KiB"]);
    assert_eq!(check(&sent.to_string(), &[]).json()["summary"]["uncovered"], 1);
}

#[test]
fn a_project_with_too_many_patterns_costs_its_application_only_the_check() {
    let server = Server::with_facts(costly::config(), &costly::facts(), &[]);
    for name in ["many", "long"] {
        let sources = vec![acm("a", "own")["spec"]["source"].take(); 1000];
        let sent = with(application("a", Value::Null), json!({"spec": {"project": name, "sources": sources}}));
        let (stored, warnings) = server.admit(&review(&sent)).unwrap();
        assert_eq!(stored["spec"]["sources"][999]["repoURL"], mirrored("validatedpatterns"));
        assert_has(warnings, &[&format!("the AppProject {name}")]);
    }
}

#[test]
fn a_pod_and_the_probe_overtake_a_queue_of_slow_reviews() {
    let (server, slow) = (Server::example(&[]), review(&with_aliases(acm("a", "own"))).to_string());
    let request = stalling::head(slow.len()) + &slow;
    let mut queue = Vec::from_iter((0..200).map(|_| server.tls()));
    queue.iter_mut().for_each(|stream| std::io::Write::write_all(stream, request.as_bytes()).unwrap());
    let values = format!("image: {IMAGE}\n{}", "# A long comment.\n".repeat(5000));
    let large = within("honest", application("a", json!({"helm": {"values": values}})));
    for honest in [pod("p", &[IMAGE]), pod("p", &[IMAGE; 1000]), large] {
        assert!(server.ask("/mutate", &review(&honest))["patch"].is_string());
    }
    assert_eq!(server.admin("/healthz").0, 200);
    assert!(server.metric("over_budget_total", &[]) < 200.0, "they waited for the whole queue");
}
