//! The tables' one way to the engine.

#[path = "../../../tests/suite/support/basics.rs"]
#[allow(dead_code, reason = "tests/suite uses the rest")]
mod basics;
#[path = "../../../tests/suite/support/objects.rs"]
#[allow(dead_code, reason = "tests/suite uses the rest")]
mod objects;

use std::path::PathBuf;

pub use basics::*;
pub use objects::*;

use crate::checkout::input::read_facts;
use crate::engine::config::ConfigSource;
use crate::engine::decide::subject::Writer;
use crate::engine::facts::ImageStreams;
use crate::engine::model::finding::Finding;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::survey::{Survey, survey};
use crate::syntax::document::{Budget, Field, Node};
use crate::webhook::admission::{Answer, Review, ReviewRoute};

/// A configuration and facts, on OpenShift 4.22.
pub struct Rules(Snapshot);

impl Rules {
    /// `config` is merged into one that has only the root.
    pub fn new(config: Value, facts: &[Value]) -> Rules {
        let file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
        std::fs::write(&file, stream(facts)).unwrap();
        Rules::with_facts_from(config, file.path().into())
    }

    /// Maps every image, GitHub and one chart repository, and has the examples' facts.
    pub fn usual() -> Rules {
        let repositories = json!([
            {"source": "https://github.com", "mirror": "https://git.corp.example"},
            {"source": "https://charts.example", "mirror": mirrored("charts")},
        ]);
        let config = json!({"reachable": ["*.corp.example"], "repositories": repositories});
        Rules::with_facts_from(config, "examples/cluster-resources".into())
    }

    fn with_facts_from(config: Value, path: PathBuf) -> Rules {
        let config = with(json!({"mirror": ROOT}), config).to_string();
        let (config, _) = ConfigSource::default().parse(config.into()).unwrap();
        let (facts, _) = read_facts(&[path], Version::parse("4.22")).unwrap();
        Rules(Snapshot::new(config, facts))
    }

    /// What `check` finds, under the names of its JSON.
    pub fn results(&self, object: &Value) -> Vec<Value> {
        let context = Survey {
            snapshot: &self.0,
            default_namespace: object["metadata"]["namespace"].as_str().unwrap_or("default"),
            image_streams: &ImageStreams::default(),
            budget: Budget::REVIEW,
            upgrade: None,
        };
        let result = |Finding { path, from, verdict, .. }| {
            let (outcome, code) = (verdict.outcome(), verdict.code());
            json!({"path": path, "from": from, "to": verdict.to, "outcome": outcome, "code": code})
        };
        let decision = survey(&context, &Field::root(&Node::from(object)), None, Writer::OfFile);
        decision.findings.into_iter().map(result).collect()
    }

    /// Both routes in turn, as the API server calls them: what is stored and the warnings, or the rejection.
    pub fn admit(&self, object: &Value) -> Result<(Value, String), String> {
        let mutated = self.answer(ReviewRoute::Mutate, object);
        assert_eq!(mutated["allowed"], true, "only /validate may reject");
        let stored = patched(object, &mutated);
        let validated = self.answer(ReviewRoute::Validate, &stored);
        assert!(validated["patch"].is_null());
        match validated["allowed"].as_bool().unwrap() {
            true => Ok((stored, list(&mutated["warnings"]).iter().map(text).collect())),
            false => Err(text(&validated["status"]["message"]).into()),
        }
    }

    fn answer(&self, route: ReviewRoute, object: &Value) -> Value {
        let body = review(object).to_string();
        let review = Review::parse(body.as_bytes(), &self.0.config.kinds).unwrap();
        let reply = Answer::new(&self.0, route, &review.decide(&self.0)).into_json(&review);
        serde_json::from_slice::<Value>(&reply).unwrap()["response"].take()
    }
}

/// Each result under the usual rules, as `outcome from to`, with `M` for the root.
pub fn advice(object: &Value) -> Vec<String> {
    let line = |row: &Value| ["outcome", "from", "to"].map(|key| text(&row[key])).join(" ").trim().replace(ROOT, "M");
    Rules::usual().results(object).iter().map(line).collect()
}

pub fn codes(object: &Value) -> Vec<String> {
    Rules::usual().results(object).iter().map(|row| text(&row["code"]).into()).collect()
}
