//! Declared fields that the webhook does not change in this object: those that it changes later, or never.

use serde_json::json;

use super::context::Survey;
use super::inherited::{Inherited, inherited};
use super::templates::template;
use crate::engine::decide::owners::NAMED_REVISION;
use crate::engine::decide::rules::pod;
use crate::engine::decide::subject::Subject;
use crate::engine::decide::{exempt, over_budget};
use crate::engine::decide::{fields, references};
use crate::engine::kinds::Rules;
use crate::engine::kinds::{self, Fixed, Holds, Match};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::RefType;
use crate::engine::model::mode::MODE_LABEL;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::{Field, Node, OverBudget};
use crate::syntax::reference::image::ImageRef;

pub fn decide(survey: &Survey<'_>, subject: &Subject<'_>) -> Decision {
    try_decide(survey, subject).unwrap_or_else(|OverBudget| over_budget(survey.snapshot, subject))
}

fn try_decide(survey: &Survey<'_>, subject: &Subject<'_>) -> Result<Decision, OverBudget> {
    let mut all = Decision::within(survey.budget);
    // The webhook's own decision has told of an object that is too large to search.
    let matches = references::find(subject, &mut all.budget).unwrap_or_default();
    for found in matches.iter().filter(|found| !found.declared.is_decided_at_admission()) {
        let mut one = Decision::within(all.budget);
        decide_field(survey, subject, found, &mut one)?;
        if found.passing(&found.declared.traits.not_edited_if).next().is_some() {
            one.withdraw(|verdict| in_named_template(found, verdict));
        }
        one.revise(|verdict, _, _| verdict.deferred());
        for finding in &mut one.findings {
            finding.is_helm_value = subject.kind.has_rules(Rules::HelmRelease);
        }
        all.budget = one.budget;
        all.absorb(one);
    }
    Ok(all)
}

/// For a kind that is turned off. Its other fields are found by their shape, but a template has that of no image.
pub fn catalog_template(survey: &Survey<'_>, subject: &Subject<'_>) -> Decision {
    let try_decide = || {
        let mut decision = Decision::within(survey.budget);
        for found in references::find(subject, &mut decision.budget)? {
            if found.declared.traits.is_catalog_template {
                fields::decide(survey.snapshot, subject, &found, &mut decision)?;
            }
        }
        decision.edits.clear();
        decision.revise(|verdict, _, reference| verdict.left_alone(reference.outside_code()));
        Ok(decision)
    };
    let has_template = subject.kind.declared.fields.iter().any(|field| field.traits.is_catalog_template);
    if !has_template {
        return Decision::default();
    }
    try_decide().unwrap_or_else(|OverBudget| over_budget(survey.snapshot, subject))
}

/// A Pod is rewritten all the same, but a Revision is not.
fn in_named_template(found: &Match<'_, '_>, verdict: Verdict) -> Verdict {
    let left = verdict.left_alone(Code::TemplateNamed);
    if found.declared.holds == Holds::PodImage { left } else { left.stranded().with_message(NAMED_REVISION.into()) }
}

fn decide_field(
    survey: &Survey<'_>,
    subject: &Subject<'_>,
    found: &Match<'_, '_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let config = &survey.snapshot.config;
    let fixed = &found.declared.traits.fixed;
    let is_made_later = |kind: &&std::sync::Arc<kinds::Kind>| matches!(fixed, Fixed::In(key) if kind.key() == key);
    let later = config.kinds.iter().find(is_made_later).filter(|kind| kind.is_built_in && config.mode(kind).is_some());
    if found.value.text().is_empty() {
        return Ok(());
    } else if *fixed == Fixed::ByAnotherResolver {
        let message = "this resolver fetches from a public server, unless it is set up with one inside the gap; \
                       put the resource into a bundle or a Git repository, and give its address";
        decision.record(
            found.value.clone(),
            RefType::Url,
            Verdict::new(Code::Download).with_message(message.into()),
        )?;
    } else if found.declared.holds == Holds::PodImage {
        let inherited = inherited(found, &mut decision.budget)?;
        let finding = fields::image::finding(survey.snapshot, found, &mut decision.budget, |image| {
            in_a_pod(survey, found, &inherited, image)
        })?;
        decision.record_finding(finding)?;
    } else if let Some(kind) = later {
        fields::decide(survey.snapshot, &Subject { kind, ..subject.clone() }, found, decision)?;
        let labels = inherited(found, &mut decision.budget)?.labels;
        if config.exempts(labels.get(MODE_LABEL).copied()) {
            decision.withdraw(exempt);
        }
    } else {
        fields::decide(survey.snapshot, subject, found, decision)?;
        decision.edits.clear();
        decision.revise(|verdict, _, reference| with_remedy(fixed, found, verdict, reference));
    }
    Ok(())
}

fn in_a_pod(survey: &Survey<'_>, found: &Match<'_, '_>, inherited: &Inherited<'_>, image: &str) -> Verdict {
    let mut pod = pod::running(image, inherited.runtime_class);
    pod["metadata"]["labels"] = json!(inherited.labels);
    pod["spec"]["containers"][0]["imagePullPolicy"] = found.parent.node["imagePullPolicy"].text().into();
    let mut decision = template(survey, kinds::pods(), Field::root(&Node::from(&pod)));
    decision.findings.pop().map_or(Verdict::new(Code::OverBudget), |finding| finding.verdict)
}

/// For a reference that no admission puts right.
fn with_remedy(fixed: &Fixed, found: &Match<'_, '_>, mut verdict: Verdict, reference: RefType) -> Verdict {
    let code = match fixed {
        _ if verdict.outcome() == Outcome::Unchanged || verdict.code() == Code::RepositoryLeft => return verdict,
        Fixed::ByImageConfig => Code::CrossplanePackage,
        Fixed::ByContentSources => Code::HostedRelease,
        _ => {
            let notes = std::mem::take(&mut verdict.notes);
            let mut left = verdict.left_alone(reference.outside_code());
            left.notes = notes;
            return left;
        }
    };
    // The mirror's name must not be pasted into this field, so it stands only in the message.
    let names = [found.value.text(), &verdict.to.take().unwrap_or_default()]
        .map(|image| ImageRef::parse(image).ok().map(|image| image.written.to_owned()));
    let left = verdict.left_alone(code);
    match names {
        [Some(source), Some(mirror)] => left.with_message(format!("{}, from {source} to {mirror}", code.text())),
        _ => left,
    }
}
