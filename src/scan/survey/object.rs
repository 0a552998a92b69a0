//! The survey of one object: the webhook's decision, and then what only a report can add.

use foldhash::{HashSet, HashSetExt};

use super::context::Survey;
use super::templates::Templates;
use super::{extensions, image_streams, not_admitted, placeholders, undeclared};
use crate::engine::decide::rules::tekton;
use crate::engine::decide::subject::{Subject, Writer};
use crate::engine::decide::{decide, decide_image, decide_values, exempt};
use crate::engine::kinds;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::object::{annotation, is_being_deleted, namespace_of};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::OverBudget;
use crate::syntax::document::{Field, Node};

/// Judges a write of the object, which is a CREATE unless one is `stored`. The edits are those that fix the manifest.
pub fn survey(outer: &Survey<'_>, object: &Field<'_>, stored: Option<&Node<'_>>, writer: Writer<'_>) -> Decision {
    if is_being_deleted(object.node) {
        return Decision::default();
    }
    let named = Some(namespace_of(object.node)).filter(|namespace| !namespace.is_empty());
    let context = Survey { default_namespace: named.unwrap_or(outer.default_namespace), ..*outer };
    let config = &context.snapshot.config;
    let mut decision = Decision::default();
    if let Some(kind) = config.kinds.kind_of(object.node) {
        let subject = Subject {
            stored,
            writer,
            is_namespace_assumed: named.is_none() && !matches!(writer, Writer::User(_)),
            is_surveyed: true,
            budget: context.budget,
            upgrade: context.upgrade,
            ..Subject::created(&kind, context.default_namespace, object.clone())
        };
        if config.mode(&kind).is_none() {
            // It still points where it points, so it is searched like an undeclared kind.
            decision.absorb(not_admitted::catalog_template(&context, &subject));
        } else {
            decision = decide_declared(&context, &subject);
            if decision.mode.is_none() || stored.is_some() {
                return decision;
            }
        }
    }
    // The parts that are reported here, or on purpose not at all.
    let mut claimed = HashSet::new();
    let survey_inner = |inner: &Field<'_>| survey(&context, inner, None, Writer::OfFile);
    let later = Templates { survey: &context, survey_inner: &survey_inner }.decide(object, &mut claimed);
    absorb_unreported(&mut decision, later);
    revise_unresolved(&mut decision, |text, verdict| placeholders::until_filled_in(context.snapshot, text, verdict));
    undeclared::search(&context, object, claimed, &mut decision);
    revise_unresolved(&mut decision, |text, verdict| placeholders::for_good(context.snapshot, text, verdict));
    tekton::spare_signed(object.node["kind"].text(), object.node, &mut decision);
    decision
}

/// The same for a chart's values that stand in no object, such as a file of them.
pub fn survey_values(context: &Survey<'_>, values: &Field<'_>) -> Vec<Finding> {
    let Survey { snapshot, default_namespace, upgrade, budget, .. } = *context;
    let mut decision = Decision::default();
    if snapshot.config.mode(kinds::applications()).is_some() {
        match decide_values(snapshot, default_namespace, values, upgrade, budget) {
            Ok(decided) if decided.mode.is_none() => return decided.findings,
            Ok(decided) => decision = decided,
            Err(OverBudget) => {
                decision.findings.push(Finding::new(&values.pointer, RefType::Url, "", Verdict::new(Code::OverBudget)));
            }
        }
    }
    revise_unresolved(&mut decision, |text, verdict| placeholders::until_filled_in(snapshot, text, verdict));
    undeclared::search_values(context, values, &mut decision);
    revise_unresolved(&mut decision, |text, verdict| placeholders::for_good(snapshot, text, verdict));
    decision.findings
}

/// The same for an image that will be in some Pod of the default namespace.
pub fn survey_image(context: &Survey<'_>, image: &str) -> Verdict {
    let verdict = decide_image(context.snapshot, context.default_namespace, image);
    let verdict = placeholders::until_filled_in(context.snapshot, image, verdict);
    if image_streams::is_looked_up(context, image, false) { image_streams::resolved(verdict) } else { verdict }
}

/// Where the webhook would not see the object, the edits stay all the same, since they are right for Git.
fn decide_declared(context: &Survey<'_>, subject: &Subject<'_>) -> Decision {
    let kind = subject.kind;
    let object = &subject.object;
    let mut decision = decide(context.snapshot, subject);
    if subject.is_pod() {
        image_streams::spare_resolved(context, object, object, &mut decision);
    }
    if !kind.declared.admit {
        decision.revise(|verdict, _, reference| verdict.fixed_only_in_git(reference.outside_code()));
    }
    if subject.stored.is_some() {
        return decision;
    }
    if kind.traits.unseen_if_annotated.as_ref().is_some_and(|key| annotation(object.node, key).is_some()) {
        decision.revise(|verdict, _, _| match verdict.outcome() {
            Outcome::Rewritten | Outcome::Denied => verdict.left_alone(Code::GeneratedSubscription),
            _ => verdict,
        });
    }
    decision.findings.extend(extensions::unnamed_catalog(subject, &decision));
    let mut later = not_admitted::decide(context, subject);
    if decision.mode.is_none() && kind.declared.admit {
        later.edits.clear();
        later.revise(|verdict, _, _| exempt(verdict));
    }
    decision.absorb(later);
    decision
}

/// A user may have declared a field that is also part of a known template. The declaration counts.
fn absorb_unreported(decision: &mut Decision, mut later: Decision) {
    let reported: HashSet<&str> = decision.findings.iter().map(|finding| finding.path.as_str()).collect();
    later.findings.retain(|finding| !reported.contains(finding.path.as_str()));
    later.edits.retain(|edit| !reported.contains(edit.group()));
    decision.absorb(later);
}

/// `revise` is given the text of each.
fn revise_unresolved(decision: &mut Decision, revise: impl Fn(&str, Verdict) -> Verdict) {
    for finding in decision.findings.iter_mut().filter(|finding| finding.verdict.code() == Code::Unresolved) {
        finding.verdict = revise(finding.without_credentials(), finding.verdict.clone());
    }
}
