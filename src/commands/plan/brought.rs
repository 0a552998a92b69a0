//! Results for what operators bring without naming it, by the table in `brought.yaml`.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::checkout::RenderedCheckout;
use crate::checkout::render::ChartName;
use crate::engine::decide::decide_image;
use crate::engine::kinds::is_set;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType, WantedPackage};
use crate::engine::model::object::{group_of, namespace_of};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::report::{Origin, Row};
use crate::syntax::document::Node;
use crate::syntax::document::yaml::Stream;
use crate::syntax::reference::wanted_version::WantedVersion;

static TABLE: LazyLock<Vec<Brought>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("brought.yaml")).expect("the table is valid"));

/// One entry of the table, whose head explains the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Brought {
    package: String,
    kind: String,
    #[serde(rename = "if")]
    all_of: BTreeMap<String, Value>,
    unless: BTreeMap<String, Value>,
    packages: Vec<BroughtPackage>,
    images: Vec<String>,
    charts: Vec<String>,
    expects: Vec<String>,
    by_hand: Option<String>,
    evidence: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BroughtPackage {
    name: String,
    channels: BTreeMap<String, String>,
}

/// An entry that applies, and the object for which it does.
struct Trigger {
    entry: &'static Brought,
    origin: Arc<Origin>,
    line: Option<usize>,
}

/// Adds to the checkout's own results.
pub fn add_rows(checkout: &RenderedCheckout<'_>, snapshot: &Snapshot, rows: &mut Vec<Row>) -> Result<()> {
    let mut triggers = of_objects(checkout);
    let mut packages = Vec::new();
    for row in rows.iter().filter(|row| row.finding.verdict.code() != Code::Exempt) {
        let Needs::Package(wanted) = &row.finding.needs else { continue };
        for entry in TABLE.iter().filter(|entry| !entry.package.is_empty() && entry.package == wanted.package) {
            triggers.push(Trigger { entry, origin: row.origin.clone(), line: row.line });
            let findings = entry.packages.iter().flat_map(|package| package.beside(&row.finding, wanted));
            packages.extend(findings.map(|finding| Row::new(&row.origin, row.line, finding)));
        }
    }
    rows.append(&mut packages);
    let package_of =
        |row: &Row| if let Needs::Package(wanted) = &row.finding.needs { Some(wanted.package.clone()) } else { None };
    let asked_for: HashSet<String> = rows.iter().filter_map(package_of).collect();
    for Trigger { entry, origin, line } in triggers {
        let mut findings = Vec::new();
        for image in &entry.images {
            findings.push(Finding::new("", RefType::Image, image, decide_image(snapshot, "default", image).deferred()));
        }
        for url in &entry.charts {
            findings.push(chart(checkout, snapshot, url)?);
        }
        for package in entry.expects.iter().filter(|package| !asked_for.contains(*package)) {
            let advice =
                "it needs this package, for which nothing here asks; unless the mirror has it, list it in --imageset";
            findings.push(by_hand(package, advice));
        }
        let subject: &str = if entry.package.is_empty() { &origin.kind } else { &entry.package };
        findings.extend(entry.by_hand.iter().map(|advice| by_hand(subject, advice)));
        rows.extend(findings.into_iter().map(|finding| Row::new(&origin, line, finding)));
    }
    Ok(())
}

impl BroughtPackage {
    /// `finding` asks for the package that brings this one.
    fn beside(&self, finding: &Finding, wanted: &WantedPackage) -> Vec<Finding> {
        let channel = self.channels.get(&wanted.channel);
        let own = WantedPackage {
            package: self.name.clone(),
            channel: channel.cloned().unwrap_or_default(),
            is_from_any_catalog: wanted.is_from_any_catalog,
            ..WantedPackage::default()
        };
        let mut findings = vec![Finding { needs: Needs::Package(Box::new(own)), ..finding.clone() }];
        if channel.is_none() && !wanted.channel.is_empty() {
            let advice =
                format!("it is not known which channel goes with {}; see that the image set has it", wanted.channel);
            findings.push(by_hand(&self.name, &advice));
        }
        findings
    }
}

fn by_hand(what: &str, advice: &str) -> Finding {
    Finding::new("", RefType::Url, what, Verdict::new(Code::Download).with_message(advice.to_owned()))
}

fn chart(checkout: &RenderedCheckout<'_>, snapshot: &Snapshot, url: &str) -> Result<Finding> {
    let newest = ChartName { repository: url.into(), name: String::new(), version: WantedVersion::for_helm("*") };
    let Some(Ok(inspection)) = checkout.renderer.inspect(vec![newest.clone()])?.remove(&newest) else {
        return Ok(by_hand(url, "its newest version is not known; list that in --imageset, or give --fetch"));
    };
    let verdict = repositories::decide(snapshot, url, Content::Git).deferred();
    Ok(Finding { needs: Needs::chart("", &inspection.version), ..Finding::new("", RefType::Chart, url, verdict) })
}

/// Objects without a reference have no result, so the texts are searched for these few kinds.
fn of_objects(checkout: &RenderedCheckout<'_>) -> Vec<Trigger> {
    let RenderedCheckout { batch, rendering, .. } = checkout;
    let of_files = batch.texts.iter().filter(|text| !rendering.covers(&text.input));
    let mut texts: Vec<(&str, Option<&String>, bool)> =
        of_files.map(|it| (&*it.content, Some(&it.input.name), true)).collect();
    for render in &rendering.renders {
        for part in &render.source.output.parts {
            let file = part.file.as_ref().map(|file| &file.name).or(render.site.place.as_ref().map(|(file, _)| file));
            texts.push((&part.text, file, part.is_verbatim));
        }
    }
    let may_hold = |text: &str| {
        TABLE.iter().any(|entry| entry.kind.split_once('/').is_some_and(|(group, _)| text.contains(group)))
    };
    let mut triggers = Vec::new();
    for (text, file, is_verbatim) in texts.into_iter().filter(|(text, ..)| may_hold(text)) {
        for document in Stream::new(text) {
            each_object(&document.root, &mut |object| {
                for entry in TABLE.iter().filter(|entry| entry.applies_to(object)) {
                    let origin = Arc::new(Origin {
                        file: file.map(|file| file.as_str().into()),
                        ..Origin::new(object, namespace_of(object))
                    });
                    triggers.push(Trigger { entry, origin, line: is_verbatim.then_some(document.mark.line()) });
                }
            });
        }
    }
    triggers
}

/// Also those inside lists and policies.
fn each_object(node: &Node<'_>, visit: &mut dyn FnMut(&Node<'_>)) {
    if node["complianceType"].text().eq_ignore_ascii_case("mustnothave") {
        return;
    }
    // An owner's reference has no metadata.
    if !node["kind"].is_null() && node["metadata"].is_map() {
        visit(node);
    }
    for child in node.items().iter().chain(node.entries().iter().map(|(_, child)| child)) {
        each_object(child, visit);
    }
}

impl Brought {
    fn applies_to(&self, object: &Node<'_>) -> bool {
        let holds = |(path, wanted): (&String, &Value)| {
            let value = path.split('.').fold(object, |node, key| {
                node.items().iter().find(|item| item["name"].text() == key).unwrap_or(&node[key])
            });
            if wanted == "set" { is_set(value) } else { value.to_value() == *wanted }
        };
        self.kind.split_once('/') == Some((group_of(object), object["kind"].text()))
            && self.all_of.iter().all(holds)
            && !self.unless.iter().any(holds)
    }
}

#[test]
fn each_entry_has_one_trigger_and_its_evidence() {
    for entry in TABLE.iter() {
        assert!(entry.package.is_empty() == entry.kind.contains('/'), "{}", entry.evidence);
        assert!(entry.evidence.contains('@'), "{} {}", entry.package, entry.kind);
        assert!(entry.packages.is_empty() || entry.kind.is_empty(), "{}", entry.evidence);
    }
}
