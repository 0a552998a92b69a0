//! Whatever kind is declared, the webhook and the commands make the same of an object.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::engine::config::ConfigSource;
use crate::engine::decide::subject::Writer;
use crate::engine::facts::Facts;
use crate::engine::facts::ImageStreams;
use crate::engine::model::decision::Decision;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::survey::{Survey, survey};
use crate::syntax::document::{Budget, Field, Node, patched};
use crate::webhook::admission::Review;

const TEXTS: [&str; 7] = [
    "nginx:1",
    "oci://quay.io/a/b",
    "m.example/m/library/nginx:1",
    "https://github.com/a/b",
    "https://charts.example",
    "redhat-operators",
    "",
];

fn fields() -> impl Strategy<Value = Value> {
    let options = prop::sample::select(vec![
        json!({"holds": "image"}),
        json!({"holds": "image", "prefix": "oci://"}),
        json!({"holds": "podImage"}),
        json!({"holds": "git"}),
        json!({"holds": "url"}),
        json!({"holds": "chart", "registryPrefix": "oci://"}),
        json!({"holds": "catalog"}),
    ]);
    let by_path = prop::collection::btree_map(r"(spec|more)(\.a|\.b|\.\*|\[\*\]){1,2}", options, 1..12);
    by_path.prop_map(|by_path| {
        let fields = by_path.into_iter().map(|(path, mut field)| {
            field["path"] = path.into();
            field
        });
        fields.collect()
    })
}

fn section() -> impl Strategy<Value = Value> {
    prop::sample::select(&TEXTS[..]).prop_map(Value::from).prop_recursive(2, 16, 4, |inner| {
        let entries = prop::collection::vec(("[abc]", inner.clone()), 1..4);
        prop_oneof![prop::collection::vec(inner, 1..4).prop_map(Value::from), entries.prop_map(Value::from_iter)]
    })
}

fn snapshot(fields: Value, immutable: bool) -> Snapshot {
    let kind = json!({"key": "w", "group": "a.example", "kind": "W", "plural": "ws", "immutable": immutable, "fields": fields});
    let repositories = json!([
        {"source": "https://github.com/a", "mirror": "https://git.example/a"},
        {"source": "https://charts.example", "mirror": "m.example/m/charts"},
    ]);
    let file = json!({"mirror": "m.example/m", "repositories": repositories, "kinds": [kind]});
    Snapshot::new(
        ConfigSource::default().parse(file.to_string().into()).unwrap().0,
        Facts::assumed(Version::parse("4.22")),
    )
}

fn by_webhook(snapshot: &Snapshot, object: &Value, stored: &Value) -> Decision {
    let request = json!({
        "uid": "u", "kind": {"group": "a.example", "kind": "W"}, "object": object, "oldObject": stored,
        "operation": if stored.is_null() { "CREATE" } else { "UPDATE" },
    });
    let body = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string();
    Review::parse(body.as_bytes(), &snapshot.config.kinds).unwrap().decide(snapshot)
}

#[test]
fn the_webhook_rewrites_what_a_survey_says_and_then_settles() {
    let config = Config { cases: 500, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() };
    let rewrites = std::cell::Cell::new(0);
    let agree = |(fields, immutable, spec, more): (Value, bool, Value, Value)| {
        let snapshot = snapshot(fields, immutable);
        let sent =
            json!({"apiVersion": "a.example/v1", "kind": "W", "metadata": {"name": "w"}, "spec": spec, "more": more});
        let admitted = by_webhook(&snapshot, &sent, &Value::Null);
        let context = Survey {
            snapshot: &snapshot,
            default_namespace: "",
            image_streams: &ImageStreams::default(),
            budget: Budget::REVIEW,
            upgrade: None,
        };
        let surveyed = survey(&context, &Field::root(&Node::from(&sent)), None, Writer::OfFile);
        prop_assert!(admitted.with_outcome(Outcome::Rewritten).eq(surveyed.with_outcome(Outcome::Rewritten)));
        rewrites.set(rewrites.get() + admitted.edits.len());

        let stored = patched(sent.clone(), admitted.patch()).unwrap();
        prop_assert_eq!(by_webhook(&snapshot, &stored, &stored).patch().count(), 0);
        let sent_again = patched(sent.clone(), by_webhook(&snapshot, &sent, &stored).patch());
        prop_assert_eq!(sent_again, Some(stored));
        Ok(())
    };
    TestRunner::new(config).run(&(fields(), any::<bool>(), section(), section()), agree).unwrap();
    assert!(rewrites.get() > 100, "only {} rewrites were tried", rewrites.get());
}
