//! What the benchmarks and fuzz targets call. Each `check_*` function panics if an invariant breaks.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::Value;

use crate::checkout::input::Batch;
use crate::checkout::kustomize::Remote;
use crate::checkout::render::Substitution;
use crate::engine::config::ConfigSource;
use crate::engine::decide::decide;
use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::facts::Facts;
use crate::engine::facts::ImageStreams;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::files::FileScan;
use crate::scan::report::Entry;
use crate::scan::survey::{Survey, survey};
use crate::syntax::document::splice::{Spliced, splice};
use crate::syntax::document::{Budget, Edit, Field, Node, Shape, patched, scan, yaml};
use crate::syntax::document::{commented, template};
use crate::syntax::reference::glob::Globs;
use crate::syntax::reference::helm_range;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::wanted_version::WantedVersion;
use crate::webhook::admission::{Answer, Review, ReviewRoute};

/// A configuration with facts, ready to decide.
pub struct Harness(Snapshot);

pub static FUZZED: LazyLock<Harness> =
    LazyLock::new(|| Harness::new(include_str!("../examples/config.yaml")).expect("the example is valid"));

/// A replica that has started on a bad configuration.
pub static UNCONFIGURED: LazyLock<Harness> = LazyLock::new(|| {
    let config = ConfigSource::default().stand_in("a typo".into()).expect("there are no flags");
    Harness(Snapshot::new(config, Facts::assumed(None)))
});

pub fn is_image(text: &str) -> bool {
    ImageRef::parse(text).is_ok()
}

/// A create and an update of the Pod or Application that a recipe stands for. In a recipe, `<<3:a%>>` is `a0a1a2`, so a
/// few bytes from a fuzzer can grow as large as an API server allows.
pub fn reviews_from(recipe: &str) -> Vec<String> {
    let Some(object) = expanded(recipe) else { return Vec::new() };
    let (group, kind) = if object.contains(r#""Pod""#) { ("", "Pod") } else { ("argoproj.io", "Application") };
    let review = |operation: &str, stored: &str| {
        let envelope = format!(r#""uid":"a","kind":{{"group":"{group}","kind":"{kind}"}},"operation":"{operation}""#);
        let request = format!(r#"{{{envelope},"object":{object},"oldObject":{stored}}}"#);
        format!(r#"{{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{request}}}"#)
    };
    vec![review("CREATE", "null"), review("UPDATE", &object.replace(":1", ":2"))]
}

/// `None` if it is malformed or too large.
fn expanded(recipe: &str) -> Option<String> {
    const MAX_OBJECT_BYTES: usize = 3 << 20;
    let mut text = recipe.to_owned();
    while let Some(start) = text.rfind("<<") {
        let end = start + text[start..].find(">>")?;
        let (count, part) = text[start + 2..end].split_once(':')?;
        let count =
            count.parse::<usize>().ok().filter(|count| count.saturating_mul(part.len() + 1) <= MAX_OBJECT_BYTES)?;
        let repeated: String = (0..count).map(|index| part.replace('%', &index.to_string())).collect();
        text.replace_range(start..end + 2, &repeated);
        if text.len() > MAX_OBJECT_BYTES || repeated.contains('<') {
            return None;
        }
    }
    Some(text)
}

impl Harness {
    /// With oc-mirror's default catalogs for 4.22.
    pub fn new(config: &str) -> anyhow::Result<Harness> {
        let (config, _) = ConfigSource::default().parse(config.into())?;
        Ok(Harness(Snapshot::new(config, Facts::assumed(Version::parse("4.22")))))
    }

    /// The body of `/mutate`'s answer.
    pub fn mutate(&self, body: &[u8]) -> Option<Vec<u8>> {
        let review = Review::parse(body, &self.0.config.kinds).ok()?;
        Some(Answer::new(&self.0, ReviewRoute::Mutate, &review.decide(&self.0)).into_json(&review))
    }

    /// The number of references that `check` finds.
    pub fn count_references(&self, path: PathBuf) -> usize {
        let batch = Batch::read(&[path], &[], &mut Facts::default());
        let scan =
            FileScan { snapshot: &self.0, batch: &batch, rendering: None, default_namespace: None, allows_empty: true };
        scan.entries().filter(|entry| matches!(entry, Entry::Row(_))).count()
    }

    pub fn check_image(&self, text: &str) {
        let decide = |text: &str| images::decide(&self.0, text, Pull::new(Puller::Node, "default"));
        if let Some(to) = decide(text).rewrite() {
            let [before, after] = [text, to].map(|name| ImageRef::parse(name).map(|image| image.suffix));
            assert!(after.is_ok() && before == after, "{text} became {to}");
            assert_eq!(decide(to).rewrite(), None, "{text} moves twice");
        }
    }

    /// The small languages: ranges, wildcards, kustomize's URLs, Flux's variables, templates and comments. The first line
    /// is a value to try the rest on.
    pub fn check_expression(&self, text: &str) {
        let (value, expression) = text.split_once('\n').unwrap_or(("1.0.0", text));
        WantedVersion::for_helm(expression).fits(value);
        WantedVersion::flux_range(expression, "").fits(value);
        helm_range::satisfies_for_olm(value, expression);
        Globs::from_iter([expression.to_owned()]).match_any(value);
        for remote in Remote::base(expression).into_iter().chain(Remote::file(expression)) {
            let _ = (remote.shown(), remote.revision(), remote.on(value));
        }
        let mut substitution = Substitution::default();
        substitution.values.insert("a".into(), value.into());
        let _ = substitution.substitute(expression);
        let _ = (template::has_braces_as_structure(text), template::with_placeholders_filled(text));
        if let [document] = &yaml::load(expression).documents[..] {
            commented::read(expression, document, |_| true);
        }
        let written = commented::write(&serde_json::json!({"key": text}));
        assert_eq!(yaml::load(&written).documents[0].root["key"].text(), text, "it does not read as it was written");
    }

    pub fn check_url(&self, text: &str) {
        let _ = crate::syntax::document::text::redact(text);
        for content in [Content::Git, Content::Chart("web"), Content::AnyChart, Content::Unknown] {
            let verdict = repositories::decide(&self.0, text, content);
            let content = verdict.new_chart_name().map_or(content, Content::Chart);
            let again = verdict.rewrite().map(|to| repositories::decide(&self.0, to, content));
            assert_eq!(again.as_ref().and_then(|again| again.rewrite()), None, "{text} moves twice");
        }
    }

    pub fn check_review(&self, body: &[u8]) {
        let partial = Shape::only([("request", Shape::only([("uid", Shape::All), ("object", Shape::Raw)]))]);
        for shape in &[Shape::All, partial] {
            if let (Ok(strict), Some(scanned)) = (shape.parse(body, usize::MAX), scan(body, shape, usize::MAX)) {
                assert_eq!(scanned, strict.node, "the two readers differ");
            }
        }
        let Some(answer) = self.mutate(body) else { return };
        assert!(serde_json::from_slice::<Value>(&answer).is_ok());
        let Ok(review) = Review::parse(body, &self.0.config.kinds) else { return };
        let (Some(subject), Ok(whole)) = (review.subject(), serde_json::from_slice::<Value>(body)) else { return };
        let after = patched(whole["request"]["object"].clone(), review.decide(&self.0).patch());
        assert!(after.is_some(), "the patch does not apply");
        if review.is_outline {
            return;
        }
        let after = after.unwrap_or_default();
        let node = Node::from(&after);
        assert_eq!(
            decide(&self.0, &Subject { object: Field::root(&node), ..subject }).edits,
            [],
            "a second pass edits"
        );
    }

    /// A smaller budget gives the same decision or none, and past the whole one nothing is changed in silence.
    pub fn check_budget(&self, body: &[u8]) {
        let Ok(review) = Review::parse(body, &self.0.config.kinds) else { return };
        let decision = review.decide(&self.0);
        let small = Budget::of_values(2000);
        if let Some(quick) =
            Review::within(body, &self.0.config.kinds, small).and_then(|review| review.decide_within(&self.0, small))
        {
            assert!(quick.findings == decision.findings && quick.patch().eq(decision.patch()), "the budgets disagree");
        }
        let is_warned = !Answer::new(&self.0, ReviewRoute::Mutate, &decision).warnings.is_empty();
        assert!(!decision.is_over_budget() || (is_warned && decision.patch().next().is_none()));
    }

    pub fn check_yaml(&self, text: &str) {
        let loaded = yaml::load(text);
        if loaded.error.is_some() {
            return;
        }
        let context = Survey {
            snapshot: &self.0,
            default_namespace: "default",
            image_streams: &ImageStreams::default(),
            budget: Budget::REVIEW,
            upgrade: None,
        };
        let edits: Vec<Vec<Edit>> = loaded
            .documents
            .iter()
            .map(|document| survey(&context, &Field::root(&document.root), None, Writer::OfFile).edits)
            .collect();
        let Spliced { text: result, left, .. } = splice(text, &loaded.documents, &edits);
        let reloaded = yaml::load(&result);
        assert!(reloaded.error.is_none() && reloaded.documents.len() == loaded.documents.len(), "the result is broken");
        for (index, (before, after)) in loaded.documents.iter().zip(&reloaded.documents).enumerate() {
            let is_made = |edit: &&Edit| !left.iter().any(|left| left.document == index && left.group == edit.group());
            assert_eq!(
                patched(before.root.to_value(), edits[index].iter().filter(is_made)),
                Some(after.root.to_value())
            );
        }
    }
}
