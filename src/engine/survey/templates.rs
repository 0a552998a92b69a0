//! Objects that produce a Pod, Subscription or Application later.

use std::collections::HashSet;

use super::Survey;
use crate::document::{Field, Node};
use crate::engine::decide::{Decision, Subject, decide};
use crate::engine::embedded::decide_within;
use crate::engine::rules::subscription::{self, History};
use crate::engine::rules::{Kind, pod};
use crate::model::codes::Code;
use crate::model::finding::{Needs, Verdict};
use crate::model::object::{annotation, group_of, name_of, namespace_of};
use crate::model::outcome::Outcome;
use crate::reference::image::ImageRef;

const ACM_POLICY: &str = "policy.open-cluster-management.io";
const MCE_SPEC: &str = "installer.open-cluster-management.io/mce-subscription-spec";
const RESOLVE_NAMES: &str = "alpha.image.policy.openshift.io/resolve-names";

/// The ImageStreams that resolve short image names, by namespace and name. No namespace matches every one.
#[derive(Debug, Default)]
pub struct ImageStreams(HashSet<(String, String)>);

impl ImageStreams {
    pub fn notice(&mut self, object: &Node<'_>) {
        if object["kind"].text() == "ImageStream" && object.at("/spec/lookupPolicy/local").is_true() {
            self.0.insert((namespace_of(object).into(), name_of(object).into()));
        }
    }

    fn resolves(&self, namespace: &str, name: &str) -> bool {
        [namespace, ""].iter().any(|namespace| self.0.contains(&((*namespace).into(), name.into())))
    }
}

impl Survey<'_> {
    /// Adds to `claimed` the pointers of whole subtrees that need no further search.
    pub(super) fn decide_templates(&self, object: &Field<'_>, decision: &mut Decision, claimed: &mut HashSet<String>) {
        let mut later = Decision::default();
        match (group_of(object.node), object.node["kind"].text()) {
            ("apps" | "extensions", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet")
            | ("", "ReplicationController")
            | ("batch", "Job")
            | ("" | "apps.openshift.io", "DeploymentConfig")
            | ("argoproj.io", "Rollout") => later = self.pod_template(object, "/spec/template"),
            ("batch", "CronJob") => later = self.pod_template(object, "/spec/jobTemplate/spec/template"),
            ("", "PodTemplate") => later = self.pod_template(object, "/template"),
            ("argoproj.io", "ApplicationSet") => later = self.template(Kind::Application, object.at("/spec/template")),
            (ACM_POLICY, "OperatorPolicy") => later = self.operator_policy(&object.at("/spec/subscription")),
            (ACM_POLICY, "Policy") => self.embedded(&object.at("/spec/policy-templates"), &mut later, claimed),
            (ACM_POLICY, "ConfigurationPolicy") => {
                self.embedded(&object.at("/spec/object-templates"), &mut later, claimed);
                let raw = object.at("/spec/object-templates-raw");
                let within = decide_within(&raw, &mut self.budget.clone(), |list, inner| {
                    self.embedded(&list, inner, &mut HashSet::new());
                    Ok(())
                });
                // Otherwise it is searched as plain text.
                if let Ok(Some(within)) = within {
                    later.absorb(within);
                    claimed.insert(raw.pointer);
                }
            }
            ("" | "template.openshift.io", "Template") => self.embedded(&object.get("objects"), &mut later, claimed),
            ("operator.open-cluster-management.io", "MultiClusterHub") => later = self.engine_subscription(object),
            _ => {}
        }
        for verdict in later.findings.iter_mut().map(|finding| &mut finding.verdict) {
            if verdict.outcome == Outcome::Rewritten {
                verdict.outcome = Outcome::Deferred;
            }
        }
        decision.absorb(later);
    }

    fn template(&self, kind: Kind, template: Field<'_>) -> Decision {
        let created = Subject::created(kind, self.default_namespace, template);
        decide(self.world, &Subject { is_namespace_assumed: true, budget: self.budget, ..created })
    }

    fn pod_template(&self, workload: &Field<'_>, at: &str) -> Decision {
        let template = workload.at(at);
        let mut decision = self.template(Kind::Pod, template.clone());
        self.spare_image_streams(workload, &template, &mut decision);
        decision
    }

    /// OpenShift resolves these names before the webhook sees the Pod; a rewrite in Git would defeat that.
    pub(super) fn spare_image_streams(&self, workload: &Field<'_>, template: &Field<'_>, decision: &mut Decision) {
        let resolves_all = [workload, template].iter().any(|own| annotation(own.node, RESOLVE_NAMES) == Some("*"));
        let triggers =
            annotation(workload.node, "image.openshift.io/triggers").unwrap_or_default().replace(['\\', ' '], "");
        let change_triggers = workload.node["spec"]["triggers"].items().iter();
        let triggered: HashSet<&str> =
            change_triggers.flat_map(|trigger| trigger["imageChangeParams"]["containerNames"].strings()).collect();
        let mut spared = HashSet::new();
        for finding in &mut decision.findings {
            let field = pod::field_name(template.node, &finding.path);
            let (list, name) = field.split_once('/').unwrap_or_default();
            let index = finding.path.rsplit('/').nth(1).unwrap_or_default();
            let selectors = [
                format!("{list}[?(@.name==\"{name}\")]"),
                format!("{list}[?(@.name=='{name}')]"),
                format!("{list}[{index}]"),
            ];
            let is_looked_up = ImageRef::parse(&finding.from).is_ok_and(|image| {
                !image.written.contains('/')
                    && (resolves_all || self.image_streams.resolves(self.default_namespace, image.written))
            });
            if is_looked_up || triggered.contains(name) || selectors.iter().any(|selector| triggers.contains(selector))
            {
                finding.verdict = Verdict::new(Code::ImageStreamLookup);
                spared.insert(finding.path.clone());
            }
        }
        decision.edits.retain(|edit| !spared.contains(edit.group()));
    }

    fn embedded(&self, list: &Field<'_>, decision: &mut Decision, claimed: &mut HashSet<String>) {
        for item in list.items() {
            let object = if item.node["kind"].is_null() { item.get("objectDefinition") } else { item.clone() };
            if !item.node["complianceType"].text().eq_ignore_ascii_case("mustnothave") {
                decision.absorb(self.of(&object));
            }
            claimed.insert(object.pointer);
        }
    }

    fn operator_policy(&self, spec: &Field<'_>) -> Decision {
        let mut decision = Decision::default();
        if subscription::decide_spec(self.world, spec, History::default(), &mut decision).is_err() {
            // The search of unknown fields then reports it.
            return Decision::default();
        }
        // ACM looks missing fields up in the named catalog first, and gives up before any Subscription is born.
        if ["channel", "namespace"].iter().any(|key| spec.node[key].text().is_empty()) {
            decision.withdraw(|finding| {
                let message = "without channel and namespace, ACM fails on this catalog before it creates anything; \
                               add them, or write the mirrored catalog here";
                finding.verdict.clone().left(Code::OutsideCatalog).saying(message.into())
            });
        }
        decision
    }

    fn engine_subscription(&self, hub: &Field<'_>) -> Decision {
        let within =
            decide_within(&hub.at("/metadata/annotations").get(MCE_SPEC), &mut self.budget.clone(), |spec, inner| {
                subscription::decide_spec(self.world, &spec, History::default(), inner)?;
                // The operator fills in the usual namespace itself.
                if spec.node["sourceNamespace"].is_null() {
                    inner.edits.retain(|edit| edit.value != crate::facts::MARKETPLACE);
                }
                Ok(())
            });
        let mut decision = within.ok().flatten().unwrap_or_default();
        for finding in &mut decision.findings {
            if let Needs::Package(wanted) = &mut finding.needs
                && wanted.package.is_empty()
            {
                wanted.package = "multicluster-engine".into();
            }
        }
        decision
    }
}
