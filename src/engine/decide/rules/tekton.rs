//! Finds the references in Tekton's objects, which nest tasks and pipelines in each other to any depth.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::engine::kinds::{FieldDeclaration, Match, built_in_field, is_set};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::object::{annotation, label};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Note;
use crate::syntax::document::{Budget, Field, Node, OverBudget};

const RESOLVER_LABEL: &str = "resolution.tekton.dev/type";
const SIGNATURE: &str = "tekton.dev/signature";
/// A run only inherits the annotation.
const SIGNED_KINDS: [&str; 3] = ["Task", "Pipeline", "StepAction"];
const SIGNED: &str = "an edit would break the object's signature; write the mirrored name here, and sign it again";

/// The controller reads the entrypoint of a step with no command from the registry, before there is a Pod.
static LOOKED_UP: LazyLock<FieldDeclaration> = LazyLock::new(|| {
    built_in_field(json!({"path": "image", "holds": "image", "traits": {"pulledBy": "controllerThenNode"}}))
});
static RUN_ONLY: LazyLock<FieldDeclaration> =
    LazyLock::new(|| built_in_field(json!({"path": "image", "holds": "podImage"})));

/// A resolver that is given no address uses the one in its own settings.
static DEFAULT_SERVER: LazyLock<FieldDeclaration> = LazyLock::new(|| {
    built_in_field(json!({"path": "resolver", "holds": "url", "traits": {"fixed": "byAnotherResolver"}}))
});

/// A resolver, and the parameter that says what it fetches.
struct TektonResolver {
    name: &'static str,
    parameter: &'static str,
    in_request: FieldDeclaration,
    in_reference: FieldDeclaration,
}

static RESOLVERS: LazyLock<[TektonResolver; 4]> = LazyLock::new(|| {
    let resolver = |name, parameter, mut field: Value| {
        field["path"] = "value".into();
        field["traits"]["isTektonSource"] = true.into();
        let in_request = built_in_field(field.clone());
        if field["traits"]["fixed"].is_null() {
            field["traits"]["fixed"] = json!({"in": "resolutionRequests"});
        }
        TektonResolver { name, parameter, in_request, in_reference: built_in_field(field) }
    };
    let bundle = json!({"holds": "image", "secret": "../secret.value", "traits": {"untaggedIsLatest": true}});
    // The mirror's Secret is expected to have the default key.
    let git =
        json!({"holds": "git", "secret": "../gitToken.value", "traits": {"boundBy": {"../gitTokenKey": ["set"]}}});
    let password = json!({"../http-username": ["set"], "../http-password-secret": ["set"]});
    [
        resolver("bundles", "bundle", bundle),
        resolver("git", "url", git),
        // A forge's API, whose token may come from the resolver's own settings.
        resolver("git", "serverURL", json!({"holds": "url", "traits": {"fixed": "inGit"}})),
        resolver("http", "url", json!({"holds": "url", "traits": {"boundBy": password}})),
    ]
});

type Matches<'o> = Vec<Match<'static, 'o>>;

/// For a ResolutionRequest.
pub fn find_in_request<'o>(object: &Field<'o>, budget: &mut Budget) -> Result<Matches<'o>, OverBudget> {
    let mut search = TektonSearch { object, budget, matches: Vec::new() };
    let resolver = label(object.node, RESOLVER_LABEL).unwrap_or_default();
    search.parameters(resolver, &object.at("/spec/params"), |resolver| &resolver.in_request)?;
    Ok(search.matches)
}

/// For a Task, a StepAction, a Pipeline, or a run of one.
pub fn find<'o>(object: &Field<'o>, kind: &str, budget: &mut Budget) -> Result<Matches<'o>, OverBudget> {
    let mut search = TektonSearch { object, budget, matches: Vec::new() };
    let spec = object.get("spec");
    match kind {
        "StepAction" => search.image(&spec, !has_entrypoint(spec.node))?,
        _ => search.spec(&spec)?,
    }
    Ok(search.matches)
}

/// Withdraws the edits of a signed object, and keeps `rewrite` from making any by hand.
pub fn spare_signed(kind: &str, object: &Node<'_>, decision: &mut Decision) {
    if !SIGNED_KINDS.contains(&kind) || annotation(object, SIGNATURE).is_none() {
        return;
    }
    decision.edits.clear();
    decision.revise(|mut verdict, _, _| match verdict.outcome() {
        Outcome::Rewritten => verdict.left_alone(Code::ImageSigned).with_message(SIGNED.into()),
        Outcome::Deferred => verdict.left_alone(Code::SignedObject),
        Outcome::Uncovered if verdict.to.is_some() && verdict.code() != Code::ImageSigned => {
            verdict.notes.push(Note::NeedsMore("an edit would break the object's signature".into()));
            verdict
        }
        _ => verdict,
    });
}

struct TektonSearch<'s, 'o> {
    object: &'s Field<'o>,
    budget: &'s mut Budget,
    matches: Matches<'o>,
}

impl<'o> TektonSearch<'_, 'o> {
    /// Takes the spec of a task, a pipeline or a run, or one of a pipeline's tasks. No two use a key in different ways.
    fn spec(&mut self, spec: &Field<'o>) -> Result<(), OverBudget> {
        for (key, child) in spec.entries() {
            self.pay_for(&child)?;
            match key {
                "taskSpec" | "pipelineSpec" => self.spec(&child)?,
                "tasks" | "finally" => child.items().try_for_each(|task| self.spec(&task))?,
                "taskRef" | "pipelineRef" => self.reference(&child)?,
                "steps" => self.steps(&child, spec.node["stepTemplate"]["command"].items().is_empty())?,
                "stepTemplate" => self.step_template(&child, spec.node["steps"].items())?,
                "sidecars" => child.items().try_for_each(|sidecar| self.image(&sidecar, false))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn steps(&mut self, steps: &Field<'o>, lacks_default_command: bool) -> Result<(), OverBudget> {
        steps.items().try_for_each(|step| {
            self.reference(&step.get("ref"))?;
            self.image(&step, lacks_default_command && !has_entrypoint(step.node))
        })
    }

    fn step_template(&mut self, template: &Field<'o>, steps: &[Node<'_>]) -> Result<(), OverBudget> {
        self.budget.spend_on_values(steps.len())?;
        let needs_entrypoint =
            |step: &Node<'_>| !is_set(&step["image"]) && !is_set(&step["ref"]) && !has_entrypoint(step);
        self.image(template, !has_entrypoint(template.node) && steps.iter().any(needs_entrypoint))
    }

    fn image(&mut self, container: &Field<'o>, is_looked_up: bool) -> Result<(), OverBudget> {
        self.add(if is_looked_up { &LOOKED_UP } else { &RUN_ONLY }, container, "image")
    }

    fn reference(&mut self, reference: &Field<'o>) -> Result<(), OverBudget> {
        let resolver = reference.node["resolver"].text();
        let is_address = |parameter: &Node<'_>| matches!(parameter["name"].text(), "url" | "serverURL");
        if resolver == "hub" || (resolver == "git" && !reference.node["params"].items().iter().any(is_address)) {
            return self.add(&DEFAULT_SERVER, reference, "resolver");
        }
        self.parameters(resolver, &reference.get("params"), |resolver| &resolver.in_reference)
    }

    fn parameters(
        &mut self,
        resolver: &str,
        parameters: &Field<'o>,
        declared: fn(&'static TektonResolver) -> &'static FieldDeclaration,
    ) -> Result<(), OverBudget> {
        for resolver in RESOLVERS.iter().filter(|known| known.name == resolver) {
            // Tekton reads them into a map, so the last of a name counts.
            let items = parameters.node.items();
            if let Some(index) = items.iter().rposition(|item| item["name"].text() == resolver.parameter) {
                self.add(declared(resolver), &parameters.get(&index.to_string()), "value")?;
            }
        }
        Ok(())
    }

    fn add(&mut self, declared: &'static FieldDeclaration, parent: &Field<'o>, key: &str) -> Result<(), OverBudget> {
        let value = parent.get(key);
        self.pay_for(&value)?;
        if !value.text().is_empty() {
            self.matches.push(Match { declared, value, parent: parent.clone(), object: self.object.clone() });
        }
        Ok(())
    }

    fn pay_for(&mut self, field: &Field<'_>) -> Result<(), OverBudget> {
        self.budget.spend_on_values(1)?;
        self.budget.spend(Budget::TEXT_COPY * field.pointer.len())
    }
}

fn has_entrypoint(step: &Node<'_>) -> bool {
    is_set(&step["command"]) || is_set(&step["script"])
}
