//! References that a generator passes on as parameters, as `url` in `repoURL: '{{.url}}'`.
//!
//! They are rewritten where the generator has them, if no rewrite would follow or if that one must not be needed.

use std::collections::{BTreeMap, HashSet};

use super::generators::{parameter_in, suppliers, value_from};
use super::mentions::Mentions;
use crate::engine::decide::embedded::decide_in_text;
use crate::engine::decide::rules::application::{content_of, sources};
use crate::engine::decide::subject::Subject;
use crate::engine::decide::values::{
    CredentialKeys, Values, ValuesOwner, each_plain_value, each_value, is_catalog_key,
};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::Finding;
use crate::engine::model::finding::RefType;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::document::{Budget, Field, OverBudget};

/// A field whose whole value is one parameter.
#[derive(PartialEq)]
enum ParameterUse<'s> {
    GitGenerator,
    /// An Application's source, with its chart.
    Source(&'s str),
    /// By its dotted name.
    HelmValue(String),
}

pub fn decide(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    templates: &[Field<'_>],
    rolls: bool,
    is_this_cluster: bool,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let spec = subject.object.get("spec");
    let git_urls = Vec::from_iter(
        subject.kind.matches(&subject.object, &mut decision.budget)?.into_iter().map(|found| found.value),
    );
    let mut uses = uses_by_parameter(&git_urls, templates)?;
    uses.retain(|_, uses| rolls || uses.contains(&ParameterUse::GitGenerator));
    let mentions = if uses.is_empty() { Mentions::default() } else { Mentions::of(spec.node) };
    let mut supplied = HashSet::new();
    let destination = spec.node.at("/template/spec/destination/namespace").text();
    let template = Subject { is_template: true, ..subject.clone() };
    let mut values = Values::new(snapshot, ValuesOwner::of_object(&template), destination, is_this_cluster);
    if uses.values().flatten().any(|used| matches!(used, ParameterUse::HelmValue(_))) {
        notice_credentials(&mut values.credentials, templates, &mut decision.budget)?;
    }
    for generator in spec.get("generators").items().filter(|_| !uses.is_empty()) {
        for supplier in suppliers(&generator) {
            for (name, uses) in &uses {
                let value = value_from(&supplier, name, &mut decision.budget)?;
                let Some((kind, mut verdict)) = judge(snapshot, &values, value.text(), uses, &mut decision.budget)?
                else {
                    continue;
                };
                if mentions.has_more_than(uses.len(), name) {
                    verdict = left_as_shared(verdict, kind, name);
                }
                supplied.insert((generator.pointer.clone(), name.clone()));
                let is_helm_value = uses.iter().any(|used| matches!(used, ParameterUse::HelmValue(_)));
                let finding = Finding::new(&value.pointer, kind, value.text(), verdict);
                decision.record_finding(Finding { is_helm_value, ..finding })?;
            }
        }
    }
    report_unseen(subject, &git_urls, &supplied, decision);
    Ok(())
}

fn notice_credentials(
    credentials: &mut CredentialKeys,
    templates: &[Field<'_>],
    budget: &mut Budget,
) -> Result<(), OverBudget> {
    for helm in templates.iter().flat_map(sources).map(|source| source.get("helm")) {
        credentials.notice(&|visit| each_plain_value(&helm, visit), budget)?;
        decide_in_text(&helm.get("values"), budget, |root, inner| {
            credentials.notice(&|visit| each_value("", root.clone(), visit), &mut inner.budget)
        })?;
    }
    Ok(())
}

/// A Git generator fetches what it is given, so a value that the set does not show has not been looked at.
fn report_unseen(
    subject: &Subject<'_>,
    git_urls: &[Field<'_>],
    supplied: &HashSet<(String, String)>,
    decision: &mut Decision,
) {
    let is_supplied = |url: &Field<'_>| {
        let generator = Vec::from_iter(subject.relative(&url.pointer).split('/').take(4)).join("/");
        let generator = subject.object.pointer.clone() + &generator;
        parameter_in(url.text()).is_some_and(|name| supplied.contains(&(generator, name.into())))
    };
    let unseen = git_urls.iter().filter(|url| url.text().contains("{{") && !is_supplied(url));
    let unseen: HashSet<&str> = unseen.map(|url| url.pointer.as_str()).collect();
    decision.revise(|verdict, path, _| match verdict.code() {
        Code::Unresolved if unseen.contains(path) => verdict.followed_by(Verdict::new(Code::GeneratorParameter)),
        _ => verdict,
    });
}

/// The walk has been paid for with the reading of the set.
fn uses_by_parameter<'s>(
    git_urls: &[Field<'_>],
    templates: &[Field<'s>],
) -> Result<BTreeMap<String, Vec<ParameterUse<'s>>>, OverBudget> {
    let mut uses = BTreeMap::<String, Vec<ParameterUse<'s>>>::new();
    let mut note = |text: &str, used: ParameterUse<'s>| {
        if let Some(name) = parameter_in(text) {
            uses.entry(name.into()).or_default().push(used);
        }
    };
    for url in git_urls {
        note(url.text(), ParameterUse::GitGenerator);
    }
    for source in templates.iter().flat_map(sources) {
        note(source.get("repoURL").text(), ParameterUse::Source(source.get("chart").text()));
        each_plain_value(&source.get("helm"), &mut |name, field| {
            // A catalog's name goes with its namespace and its cluster, which are not known here.
            if !is_catalog_key(name) {
                note(field.text(), ParameterUse::HelmValue(name.into()));
            }
            Ok(())
        })?;
    }
    Ok(uses)
}

/// `None` for a value that is no reference. It is left unless each use would rewrite it alike.
fn judge(
    snapshot: &Snapshot,
    values: &Values<'_>,
    text: &str,
    uses: &[ParameterUse<'_>],
    budget: &mut Budget,
) -> Result<Option<(RefType, Verdict)>, OverBudget> {
    let mut verdicts = Vec::new();
    for used in uses.iter().filter(|_| !text.is_empty() && !text.starts_with("{{")) {
        let chart = if let ParameterUse::Source(chart) = used { chart } else { "" };
        budget.spend(repositories::cost(snapshot, text) + repositories::cost(snapshot, chart))?;
        verdicts.push(match used {
            ParameterUse::GitGenerator | ParameterUse::Source("") => {
                Some((RefType::Git, repositories::decide(snapshot, text, Content::Git)))
            }
            ParameterUse::Source(chart) => {
                Some((RefType::Chart, repositories::decide(snapshot, text, content_of(text, chart))))
            }
            ParameterUse::HelmValue(name) => values.judge(name, text, budget)?,
        });
    }
    let targets: HashSet<Option<&str>> =
        verdicts.iter().map(|judged| judged.as_ref().and_then(|(_, verdict)| verdict.rewrite())).collect();
    let renames_chart = verdicts.iter().flatten().any(|(_, verdict)| verdict.new_chart_name().is_some());
    let is_disputed = targets.len() > 1 || renames_chart;
    let first = verdicts.into_iter().flatten().next();
    Ok(first.map(|(kind, verdict)| {
        (kind, if is_disputed { verdict.rewrite_left_alone(kind.outside_code()) } else { verdict })
    }))
}

/// A new value could rename the generated Applications, or fail a selector. Either deletes them.
fn left_as_shared(verdict: Verdict, kind: RefType, name: &str) -> Verdict {
    let Some(to) = verdict.rewrite() else { return verdict };
    let message = format!("the parameter {name} serves other fields too, so it is left; set it to {to} by hand");
    verdict.left_alone(kind.outside_code()).with_message(message)
}
