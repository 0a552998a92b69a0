//! Objects that produce a Pod, Subscription or Application later.

use foldhash::{HashSet, HashSetExt};

use super::containers::{ImpliedPod, implied_pods, is_forbidden};
use super::context::Survey;
use super::image_streams;
use crate::engine::decide::embedded::decide_in_text;
use crate::engine::decide::fields::catalog;
use crate::engine::decide::rules::application_set;
use crate::engine::decide::subject::Subject;
use crate::engine::decide::{apply_rules, decide};
use crate::engine::facts::MARKETPLACE;
use crate::engine::kinds::{self, Holds, Kind, Match};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::object::{annotation, group_of};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Verdict;
use crate::engine::model::workloads::Workload;
use crate::syntax::document::{Field, Node, OverBudget};

const ACM_POLICY: &str = "policy.open-cluster-management.io";
const MCE_SPEC: &str = "installer.open-cluster-management.io/mce-subscription-spec";

/// Decides the templates in one object.
pub struct Templates<'t> {
    pub survey: &'t Survey<'t>,
    /// Surveys a whole object that stands inside this one.
    pub survey_inner: &'t dyn Fn(&Field<'_>) -> Decision,
}

impl Templates<'_> {
    /// Adds to `claimed` the pointers of whole subtrees that need no further search.
    pub fn decide(&self, object: &Field<'_>, claimed: &mut HashSet<String>) -> Decision {
        let survey = self.survey;
        let mut later = match (group_of(object.node), object.node["kind"].text()) {
            _ if let Some(workload) = Workload::of(object.node) => pod_template(survey, object, workload.template),
            ("argoproj.io", "ApplicationSet") => generated_application(survey, object),
            (ACM_POLICY, "OperatorPolicy") if is_forbidden(&object.node["spec"]) => Decision::default(),
            (ACM_POLICY, "OperatorPolicy") => operator_policy(survey, &object.at("/spec/subscription")),
            (ACM_POLICY, "Policy") => self.inner_objects(&object.at("/spec/policy-templates"), claimed),
            (ACM_POLICY, "ConfigurationPolicy") => self.configuration_policy(object, claimed),
            ("" | "template.openshift.io", "Template") => self.inner_objects(&object.get("objects"), claimed),
            ("triggers.tekton.dev", "TriggerTemplate") => {
                self.inner_objects(&object.at("/spec/resourcetemplates"), claimed)
            }
            ("operator.open-cluster-management.io", "MultiClusterHub") => engine_subscription(survey, object),
            // Past the budget, the search of undeclared fields reports them.
            _ => operators_pods(survey, object).unwrap_or_default(),
        };
        later.revise(|verdict, _, _| verdict.deferred());
        later
    }

    fn configuration_policy(&self, policy: &Field<'_>, claimed: &mut HashSet<String>) -> Decision {
        let mut decision = self.inner_objects(&policy.at("/spec/object-templates"), claimed);
        let raw = policy.at("/spec/object-templates-raw");
        let in_text = decide_in_text(&raw, &mut self.survey.budget.clone(), |list, inner| {
            inner.absorb(self.inner_objects(&list, &mut HashSet::new()));
            Ok(())
        });
        // Otherwise it is searched as plain text.
        if let Ok(Some(in_text)) = in_text {
            decision.absorb(in_text);
            claimed.insert(raw.pointer);
        }
        decision
    }

    fn inner_objects(&self, list: &Field<'_>, claimed: &mut HashSet<String>) -> Decision {
        let mut decision = Decision::default();
        for item in list.items() {
            let object = if item.node["kind"].is_null() { item.get("objectDefinition") } else { item.clone() };
            if !is_forbidden(item.node) {
                decision.absorb((self.survey_inner)(&object));
            }
            claimed.insert(object.pointer);
        }
        decision
    }
}

pub fn template(survey: &Survey<'_>, kind: &Kind, template: Field<'_>) -> Decision {
    decide_created(survey, Subject::created(kind, survey.default_namespace, template))
}

fn generated_application(survey: &Survey<'_>, set: &Field<'_>) -> Decision {
    let set_deploys_here = application_set::deploys_here(set, &mut survey.budget.clone()).ok();
    let created = Subject::created(kinds::applications(), survey.default_namespace, set.at("/spec/template"));
    decide_created(survey, Subject { set_deploys_here, ..created })
}

fn decide_created(survey: &Survey<'_>, created: Subject<'_>) -> Decision {
    let subject = Subject {
        is_namespace_assumed: true,
        is_surveyed: true,
        budget: survey.budget,
        upgrade: survey.upgrade,
        ..created
    };
    if survey.snapshot.config.mode(subject.kind).is_some() {
        return decide(survey.snapshot, &subject);
    }
    let mut decision = Decision::within(survey.budget);
    if apply_rules(survey.snapshot, &subject, &mut decision).is_err() {
        let finding = Finding::new(&subject.object.pointer, RefType::Url, "", Verdict::new(Code::OverBudget));
        return Decision { findings: vec![finding], ..Decision::default() };
    }
    leave_uncovered(&mut decision);
    decision
}

/// For a template whose kind is turned off: what it produces stays as it is written.
fn leave_uncovered(decision: &mut Decision) {
    decision.edits.clear();
    decision.revise(|verdict, _, reference| match verdict.outcome() {
        Outcome::Rewritten | Outcome::Denied => verdict.left_alone(reference.outside_code()),
        _ => verdict,
    });
}

/// The lists of containers in any other resource.
fn operators_pods(survey: &Survey<'_>, resource: &Field<'_>) -> Result<Decision, OverBudget> {
    let mut all = Decision::within(survey.budget);
    let triggers = annotation(resource.node, image_streams::TRIGGERS).unwrap_or_default().len();
    let triggers = triggers + resource.node["spec"]["triggers"].items().len();
    for ImpliedPod { pod, namespace, sources } in implied_pods(resource) {
        all.budget.spend(triggers * sources.len())?;
        let default_namespace = if namespace.is_empty() { survey.default_namespace } else { namespace };
        let survey = Survey { default_namespace, budget: all.budget, ..*survey };
        let pod = Node::from(&pod);
        let mut decision = template(&survey, kinds::pods(), Field::root(&pod));
        if decision.is_over_budget() {
            return Err(OverBudget);
        }
        all.budget = decision.budget;
        image_streams::spare_resolved(&survey, resource, &Field::root(&pod), &mut decision);
        for mut finding in decision.findings {
            let Some(source) = sources.get(&finding.path) else { continue };
            finding.path.clone_from(source);
            if finding.verdict.code() == Code::ComparedPod && finding.verdict.outcome() == Outcome::Uncovered {
                let message = "its operator compares images, so its Pods are left alone; write the mirrored name here";
                finding.verdict = finding.verdict.with_message(message.into());
            }
            all.record_finding(finding)?;
        }
    }
    Ok(all)
}

fn pod_template(survey: &Survey<'_>, workload: &Field<'_>, at: &str) -> Decision {
    let mut decision = template(survey, kinds::pods(), workload.at(at));
    image_streams::spare_resolved(survey, workload, &workload.at(at), &mut decision);
    decision
}

/// For anything shaped like a Subscription's spec.
fn subscription_spec(survey: &Survey<'_>, spec: &Field<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let declared = kinds::subscriptions().declared.fields.iter().find(|field| field.holds == Holds::Catalog);
    let declared = declared.expect("a Subscription names a catalog");
    let found = Match { declared, value: spec.get("source"), parent: spec.clone(), object: spec.clone() };
    if found.value.text().is_empty() {
        return Ok(());
    }
    catalog::decide(survey.snapshot, &found, catalog::History::of_template(survey.upgrade), decision)?;
    if survey.snapshot.config.mode(kinds::subscriptions()).is_none() {
        leave_uncovered(decision);
    }
    Ok(())
}

fn operator_policy(survey: &Survey<'_>, spec: &Field<'_>) -> Decision {
    let mut decision = Decision::default();
    if subscription_spec(survey, spec, &mut decision).is_err() {
        // The search of undeclared fields then reports it.
        return Decision::default();
    }
    // ACM looks missing fields up in the named catalog first, and gives up before any Subscription is born.
    if ["channel", "namespace", "sourceNamespace"].iter().any(|key| spec.node[key].text().is_empty()) {
        decision.withdraw(|verdict| {
            let message = "without channel, namespace and sourceNamespace, ACM fails on this catalog before it \
                           creates anything; add them, or write the mirrored catalog here";
            verdict.left_alone(Code::OutsideCatalog).with_message(message.into())
        });
    }
    decision
}

fn engine_subscription(survey: &Survey<'_>, hub: &Field<'_>) -> Decision {
    let written = hub.at("/metadata/annotations").get(MCE_SPEC);
    let in_text = decide_in_text(&written, &mut survey.budget.clone(), |spec, inner| {
        subscription_spec(survey, &spec, inner)?;
        // The operator fills in the usual namespace itself.
        if spec.node["sourceNamespace"].is_null() {
            inner.edits.retain(|edit| edit.value != MARKETPLACE);
        }
        Ok(())
    });
    let mut decision = in_text.ok().flatten().unwrap_or_default();
    for finding in &mut decision.findings {
        if let Needs::Package(wanted) = &mut finding.needs
            && wanted.package.is_empty()
        {
            wanted.package = "multicluster-engine".into();
        }
    }
    decision
}
