//! What must hold for any object. The seed is fixed.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::objects::*;
use crate::support::*;

/// As JSON. `rewrite` reports and leaves a list or map in place of a name, so its property takes the first three.
const ODD: [&str; 5] = ["null", "7", "\"\"", "[]", r#"{"a": "b"}"#];

fn reference(odd: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let image = "(quay\\.io/|docker\\.io/|QUAY\\.example/mirror/|localhost:5000/|r\\.corp\\.example/)?[a-c]{1,2}(/[a-c_]{1,2})?(:[a1]{1,2})?";
    let url = "(https://|oci://|git@|ssh://u:p@)?(github\\.com[/:]validatedpatterns|charts\\.validatedpatterns\\.io|quay\\.io)(/[aB*]{1,2}){0,2}(\\.git|/)?";
    let catalog = select(vec!["redhat-operators", "community-operators", "openshift-redhat-operators", RED_HAT]);
    let odd = select(odd).prop_map(|json| serde_json::from_str::<Value>(json).unwrap());
    prop_oneof![4 => image.prop_map(Value::from), 3 => url.prop_map(Value::from), 3 => catalog.prop_map(Value::from), 1 => "[\\PC\n]{0,8}".prop_map(Value::from), 1 => odd]
}

/// Objects of every kind, with a reference of any sort wherever one can stand.
fn objects(odd: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let annotations = select(vec![json!(null), json!({}), json!({"a/b~c": "d", "mirrorgate.io/original": "{broken"})]);
    (0..7, prop::array::uniform4(reference(odd)), annotations).prop_map(|(kind, [a, b, c, d], annotations)| {
        let helm = json!({"parameters": [{"name": "x.source", "value": c}], "valuesObject": {"a/image": d}, "values": format!("image: {d}")});
        let mut object = match kind {
            0 => with(pod("p", &[]), json!({"spec": {"containers": [{"name": "a", "image": a}, {"name": "b", "image": b}, c], "volumes": [{"name": "v", "image": {"reference": d}}]}})),
            1 => with(subscription("s", ""), json!({"spec": {"source": a, "sourceNamespace": b}})),
            2 => application("a", json!({"repoURL": a, "chart": c.is_string().then_some("web"), "helm": helm, "kustomize": {"images": [b]}})),
            3 => with(project("p", &[]), json!({"spec": {"sourceRepos": [a, b, format!("!{}", text(&c))]}})),
            4 => with(pattern(), json!({"spec": {"gitSpec": {"targetRepo": a}, "multiSourceConfig": {"helmRepoUrl": b}}})),
            5 => patterns_config(json!({"gitops.catalogSource": a, "gitea.helmRepoUrl": b})),
            _ => extension("e", json!({"matchLabels": {"olm.operatorframework.io/metadata.name": a}})),
        };
        object["metadata"]["annotations"] = annotations;
        object["unknown"] = json!({"image": d});
        object
    })
}

/// The pointers at which the two differ.
fn differences(before: &Value, after: &Value, pointer: String) -> Vec<String> {
    let key = |key: &String| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
    match (before, after) {
        _ if before == after => Vec::new(),
        (Value::Object(_) | Value::Null, Value::Object(new))
            if before.as_object().is_none_or(|old| old.keys().all(|own| new.contains_key(own))) =>
        {
            new.iter().flat_map(|(own, value)| differences(&before[own], value, key(own))).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() <= new.len() => (0..new.len())
            .flat_map(|index| differences(&before[index], &new[index], format!("{pointer}/{index}")))
            .collect(),
        _ => vec![pointer],
    }
}

#[test]
fn the_patch_applies_touches_only_its_own_fields_and_a_second_pass_is_empty() {
    const OWN: [&str; 12] = [
        "image",
        "reference",
        "source",
        "sourceNamespace",
        "repoURL",
        "value",
        "values",
        "targetRepo",
        "RepoUrl",
        "catalogSource",
        "metadata.name",
        "mirrorgate.io~1original",
    ];
    let (server, patches) = (Server::example(&[]), std::cell::Cell::new(0));
    let holds = |sent: Value| {
        let stored = patched(&sent, &server.ask("/mutate", &review(&sent)));
        for pointer in differences(&sent, &stored, String::new()) {
            let is_appended = pointer.contains("/sourceRepos/") && sent.pointer(&pointer).is_none();
            let is_own =
                is_appended || pointer.contains("/kustomize/images/") || OWN.iter().any(|own| pointer.ends_with(own));
            prop_assert!(is_own && !pointer.starts_with("/unknown"), "{pointer}");
        }
        prop_assert!(server.ask("/mutate", &review(&stored))["patch"].is_null(), "{stored}");
        let resent = patched(&sent, &server.ask("/mutate", &update(&stored, &sent)));
        prop_assert_eq!(&resent["spec"], &stored["spec"]);
        patches.set(patches.get() + u32::from(stored != sent));
        Ok(())
    };
    runner(1500).run(&objects(&ODD), holds).unwrap();
    assert!(patches.get() > 500, "only {} objects were patched", patches.get());
}

#[test]
fn rewrite_makes_the_webhooks_edits_and_then_no_more() {
    let server = Server::example(&[]);
    let rewrite = |yaml: &str| mirrorgate(&[&["rewrite", "-"], &EXAMPLES[..]].concat(), yaml).out;
    let holds = |(sent, is_block): (Vec<Value>, bool)| {
        let once = rewrite(&if is_block { serde_saphyr::to_string_multiple(&sent).unwrap() } else { stream(&sent) });
        prop_assert_eq!(&rewrite(&once), &once);
        prop_assert_eq!(documents(&once).len(), sent.len());
        for (sent, written) in sent.iter().zip(documents(&once)) {
            let stored = patched(sent, &server.ask("/mutate", &review(sent)));
            prop_assert_eq!(with(stored, json!({"metadata": null})), with(written, json!({"metadata": null})));
        }
        Ok(())
    };
    runner(40).run(&(prop::collection::vec(objects(&ODD[..3]), 1..20), any::<bool>()), holds).unwrap();
}

#[test]
#[cfg(feature = "unstable-harness")]
fn the_fuzz_targets_pass_their_seeds() {
    use mirrorgate::harness::{FUZZED, Harness, reviews_from};
    let review: fn(&Harness, &str) = |harness, text| harness.check_review(text.as_bytes());
    let budget: fn(&Harness, &str) = |harness, recipe| {
        let [create, update] = &reviews_from(recipe)[..] else { panic!("no recipe: {recipe}") };
        assert!(harness.mutate(create.as_bytes()).is_some(), "no review: {recipe}");
        [create, update].iter().for_each(|body| harness.check_budget(body.as_bytes()));
    };
    for (target, check) in [
        ("review", review),
        ("budget", budget),
        ("image", Harness::check_image),
        ("url", Harness::check_url),
        ("splice", Harness::check_yaml),
        ("expression", Harness::check_expression),
    ] {
        let seeds: Vec<_> = std::fs::read_dir(format!(".fuzz/seeds/{target}")).unwrap().collect();
        assert!(!seeds.is_empty());
        seeds.into_iter().for_each(|seed| check(&FUZZED, &std::fs::read_to_string(seed.unwrap().path()).unwrap()));
    }
}
