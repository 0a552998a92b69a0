//! The walk through an object, which hands each string to the reader for its sort.

use std::rc::Rc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::dockerfile::{BuildOverrides, Dockerfile};
use super::field_context::FieldContext;
use super::key_meaning::{KeyMeaning, is_upload_key};
use super::split_image::{Siblings, global_registry};
use super::{by_name, free_text, repository_secret, word};
use crate::engine::decide::embedded;
use crate::engine::decide::keys::{MAX_POINTER_BYTES, has_word, is_image_key, is_set};
use crate::engine::decide::values::key_ends_in;
use crate::engine::facts::FactSource;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::object::{group_of, name_of};
use crate::engine::model::verdict::Verdict;
use crate::scan::survey::containers::is_forbidden;
use crate::scan::survey::context::Survey;
use crate::syntax::document::{Budget, Field, Node, child_pointer, yaml};
use crate::syntax::reference::repo_url::is_one_word;

/// A string under a key with one of these endings is tried as YAML.
const YAML_KEYS: [&str; 6] = ["values", "valuesContent", "patch", "yaml", "yml", "json"];

/// Inside a string of YAML, a field's pointer is its location: the string's pointer, `#`, and the one in there.
struct Search<'s> {
    survey: &'s Survey<'s>,
    /// Locations that are reported already, or on purpose not at all.
    claimed: HashSet<String>,
    findings: Vec<Finding>,
    /// Location and name of what is reported. A text gets one result for each reference, however often it holds that.
    reported: HashSet<(String, String)>,
    /// Pointer and text of what may be shared through an anchor. Its aliases are no further references.
    anchored: HashSet<(String, String)>,
    /// By the location of a split image's first part: what its other parts add, if they tell.
    rests: HashMap<String, Option<String>>,
    /// The length of the pointer of the string whose YAML is being searched.
    string_end: Option<usize>,
    /// For parsing such strings. After that they are searched as plain text.
    budget: Budget,
}

/// What the maps around a field say about the images in it.
#[derive(Clone, Default)]
struct Around<'a> {
    global_registry: Option<Rc<Field<'a>>>,
    build: Rc<BuildOverrides<'a>>,
}

/// Adds to the decision what it has not reported of this object, outside the locations that are `claimed`.
pub fn search(survey: &Survey<'_>, object: &Field<'_>, claimed: HashSet<String>, decision: &mut Decision) {
    let mut search = Search::after(decision, survey, claimed);
    search.object(object, FieldContext::default());
    search.add_to(decision);
}

/// The same for a chart's values.
pub fn search_values(survey: &Survey<'_>, values: &Field<'_>, decision: &mut Decision) {
    let mut search = Search::after(decision, survey, HashSet::new());
    search.visit(
        values,
        FieldContext { is_helm: true, is_in_values: true, ..FieldContext::default() },
        &Around::default(),
    );
    search.add_to(decision);
}

/// The webhook rewrites `image: quay.io/shop/web` without a look at the `tag` beside it, which an image set needs.
fn complete_image(finding: &mut Finding, rests: &HashMap<String, Option<String>>) {
    let is_plain =
        matches!((finding.kind, &finding.needs), (RefType::Image | RefType::Url, Needs::Reference | Needs::Unknown));
    let Some(rest) = rests.get(&*finding.location()).filter(|_| is_plain) else { return };
    finding.needs = rest.as_ref().map_or(Needs::Unknown, |rest| {
        let target = finding.verdict.to.as_ref().or(finding.verdict.node_pulls.first());
        Needs::whole_image([&finding.from, rest.as_str()].concat(), target.map(|to| to.clone() + rest))
    });
}

fn is_json(text: &str) -> bool {
    text.strip_prefix(['{', '[']).is_some_and(|rest| rest.trim_start().starts_with('"')) || text.starts_with("[{\"")
}

/// A pattern's chart hands all its values to its jobs in such a ConfigMap. What they deploy is rendered elsewhere.
fn is_copy_of_values(object: &Node<'_>) -> bool {
    object["kind"].text() == "ConfigMap" && name_of(object).starts_with("helm-values-configmap")
}

fn is_object(map: &Node<'_>) -> bool {
    map["kind"].as_str().is_some_and(|kind| kind == "Secret" || map["apiVersion"].as_str().is_some())
}

/// Schemas, and lists of what is mirrored or permitted.
fn fetches_nothing(group: &str, kind: &str) -> bool {
    let lists_patterns =
        |source| FactSource::MIRROR_SETS.contains(&source) || kind.ends_with("ImagePolicy") || kind == "OperatorHub";
    FactSource::find(group, kind).is_some_and(lists_patterns)
        || matches!(group, "mirror.openshift.io" | "constraints.gatekeeper.sh" | "templates.gatekeeper.sh")
        || matches!(kind, "CustomResourceDefinition" | "ValidatingAdmissionPolicy")
}

impl<'s> Search<'s> {
    fn after(decision: &Decision, survey: &'s Survey<'s>, claimed: HashSet<String>) -> Search<'s> {
        let mut search = Search {
            survey,
            claimed,
            findings: Vec::new(),
            reported: HashSet::new(),
            anchored: HashSet::new(),
            rests: HashMap::new(),
            string_end: None,
            budget: survey.budget,
        };
        // A finding about no one reference leaves those in its field to be found.
        for finding in decision.findings.iter().filter(|finding| !finding.from.is_empty()) {
            search.claimed.insert(finding.location().into());
            search.reported.insert((finding.path.clone(), finding.from.clone()));
            if finding.verdict.code() == Code::NotEditable {
                search.anchored.insert((finding.path.clone(), finding.from.clone()));
            }
        }
        // A value that changes along with another has no finding of its own.
        let companions = decision.edits.iter().filter(|edit| edit.group() != edit.pointer);
        search.claimed.extend(companions.map(|edit| edit.pointer.clone()));
        search
    }

    fn add_to(mut self, decision: &mut Decision) {
        for finding in &mut decision.findings {
            complete_image(finding, &self.rests);
        }
        // A `global` registry may come before the images that it is a part of.
        self.findings.retain(|finding| finding.kind != RefType::Url || !self.rests.contains_key(&*finding.location()));
        if self.findings.is_empty() {
            return;
        }
        // The new ones can be very many, so they stay where they are.
        self.findings.splice(..0, decision.findings.drain(..));
        decision.findings = self.findings;
    }

    fn visit<'a>(&mut self, field: &Field<'a>, context: FieldContext<'a>, around: &Around<'a>) {
        if self.claimed.contains(&field.pointer) {
            return;
        }
        if field.pointer.len() > MAX_POINTER_BYTES {
            let message =
                format!("the keys on the way here are over {MAX_POINTER_BYTES} bytes, so it was not searched");
            let verdict = Verdict::new(Code::OverBudget).with_message(message);
            let above = &field.pointer[..field.pointer.rfind('/').unwrap_or(0)];
            return self.report(Finding::new(above, RefType::Url, "", verdict));
        }
        let with_own = global_registry(field).map(|it| Around { global_registry: Some(Rc::new(it)), ..around.clone() });
        let around = with_own.as_ref().unwrap_or(around);
        let found_before = self.findings.len();
        match field.node {
            Node::Text(_) => self.text(field, context, around),
            Node::List(_) if context.is_command => self.arguments(field, context, around),
            Node::List(_) => {
                for siblings in Siblings::of_parameters(field).iter() {
                    self.split_images(siblings, around);
                }
                for item in field.items() {
                    self.visit(&item, context, around);
                }
            }
            Node::Map(_) if is_forbidden(field.node) => {}
            Node::Map(_) if is_object(field.node) => self.object(field, context),
            Node::Map(_) => self.map(field, context, around),
            Node::Null | Node::Bool(_) | Node::Number(_) => {}
        }
        if context.is_in_values {
            for finding in &mut self.findings[found_before..] {
                finding.is_helm_value = true;
            }
        }
    }

    fn object<'a>(&mut self, object: &Field<'a>, context: FieldContext<'a>) {
        match (group_of(object.node), object.node["kind"].text()) {
            ("", "Secret") => {
                repository_secret::finding(self.survey, object).into_iter().for_each(|url| self.report(url))
            }
            ("helm.openshift.io", _) if object.node["spec"]["disabled"].is_true() => {}
            (group, kind) if fetches_nothing(group, kind) || is_copy_of_values(object.node) => {}
            _ => {
                let around = Around { build: Rc::new(BuildOverrides::of(object)), global_registry: None };
                self.map(object, context.in_object(object.node), &around)
            }
        }
    }

    fn map<'a>(&mut self, map: &Field<'a>, context: FieldContext<'a>, around: &Around<'a>) {
        let credentials =
            map.node.entries().iter().find(|(key, value)| KeyMeaning::of(key).is_credential && is_set(value));
        let context = FieldContext { credentials: credentials.map(|(key, _)| key.as_ref()), ..context };
        let searched = map.node.entries().iter().filter_map(|(key, node)| {
            let inner = context.of_entry(map.node, key)?;
            Some((key.as_ref(), Field { node, pointer: child_pointer(&map.pointer, key) }, inner))
        });
        if context.is_annotation || !Siblings::may_be_in(map.node, context.key) {
            return searched.for_each(|(_, child, inner)| self.visit(&child, inner, around));
        }
        let entries = Vec::from_iter(searched);
        self.split_images(&Siblings::of_map(context.key, entries.iter().map(|(key, child, _)| (*key, child))), around);
        for (_, child, inner) in entries.iter() {
            self.visit(child, *inner, around);
        }
    }

    fn split_images<'a>(&mut self, siblings: &Siblings<'a>, around: &Around<'a>) {
        for image in siblings.images(around.global_registry.as_deref()) {
            let is_global = around.global_registry.as_ref().is_some_and(|global| global.pointer == image.pointer());
            let is_free = |pointer: String| !self.claimed.contains(&pointer);
            if image.pointers().skip(usize::from(is_global)).all(is_free) {
                self.report(image.finding(self.survey));
            }
            self.rests.insert(image.pointer().into(), image.rest());
            self.claimed.extend(image.pointers());
        }
    }

    /// A command as a list, in which a flag says what the next item is.
    fn arguments<'a>(&mut self, list: &Field<'a>, context: FieldContext<'a>, around: &Around<'a>) {
        let words: Vec<&str> = list.node.items().iter().map(Node::text).collect();
        self.installation(list, &words);
        let mut flag = "";
        for (item, is_written) in list.items().zip(free_text::written_to(&words)) {
            let key = if is_image_key(flag) { flag } else { context.key };
            if !is_written {
                self.visit(
                    &item,
                    FieldContext { key, is_upload: context.is_upload || is_upload_key(flag), ..context },
                    around,
                );
            }
            flag = Some(item.text()).filter(|text| text.starts_with("--") && !text.contains('=')).unwrap_or_default();
        }
    }

    fn text(&mut self, field: &Field<'_>, context: FieldContext<'_>, around: &Around<'_>) {
        let text = field.text().trim();
        if context.is_annotation && !by_name::is_fetched_annotation(context.key) {
            return;
        }
        if by_name::names_tasks(context.key) {
            let context = FieldContext { parent_key: context.key, holds: Some(RefType::Url), ..context };
            return text.trim_matches(['[', ']']).split(',').for_each(|task| self.word(field, task.trim(), context));
        }
        let is_dockerfile = has_word(context.key, &["dockerfile", "containerfile"]);
        if let Some(dockerfile) = is_dockerfile.then(|| Dockerfile::read(field)).flatten() {
            for image in dockerfile.images(self.survey, &around.build) {
                self.report(image);
            }
            let context = FieldContext { is_command: true, ..context };
            for command in dockerfile.commands() {
                free_text::each_word(command, context, &mut |word, context| {
                    if word.contains("://") || word.starts_with("git@") {
                        self.word(field, word, context);
                    }
                });
            }
            self.installations(field, dockerfile.commands());
            return;
        }
        let is_whole = !context.is_command && is_one_word(text) && !is_json(text);
        // A comma may be a part of a URL, or stand between several references.
        let is_list = text.contains(',') && (!text.contains("://") || text.matches("://").count() > 1);
        if is_whole && !is_list {
            return self.word(field, text, context);
        }
        if !self.as_yaml(field, context) {
            free_text::each_word(text, context, &mut |word, context| self.word(field, word, context));
            if context.is_command || text.starts_with("#!") || key_ends_in(context.key, &[".sh"]) {
                self.installations(field, [text].into_iter());
            }
        }
    }

    fn installations<'t>(&mut self, field: &Field<'_>, scripts: impl Iterator<Item = &'t str>) {
        for words in scripts.flat_map(free_text::commands) {
            self.installation(field, &words);
        }
    }

    fn installation(&mut self, field: &Field<'_>, words: &[&str]) {
        if let Some(command) = by_name::installation(words) {
            self.report(Finding::new(&field.pointer, RefType::Url, &command, by_name::of_installation()));
        }
    }

    /// Searches a string that holds one YAML map as a part of the object. Returns whether it is such a string.
    fn as_yaml(&mut self, field: &Field<'_>, context: FieldContext<'_>) -> bool {
        let is_candidate = (key_ends_in(context.key, &YAML_KEYS) || is_json(field.text().trim()))
            && field.text().len() <= embedded::MAX_BYTES;
        if !is_candidate || self.string_end.is_some() || self.budget.spend_on_values(yaml::VALUES_FOR_PARSER).is_err() {
            return false;
        }
        let loaded = yaml::load_within(field.text(), &mut self.budget);
        let ([document], None) = (&loaded.documents[..], &loaded.error) else { return false };
        // An alias copies its text.
        let is_paid = self.budget.spend_on_tree(&document.root, field.pointer.len()).is_ok();
        if !is_paid || !document.root.is_map() {
            return false;
        }
        self.string_end = Some(field.pointer.len());
        let root = Field { node: &document.root, pointer: format!("{}#", field.pointer) };
        self.visit(&root, context, &Around::default());
        self.string_end = None;
        true
    }

    fn word(&mut self, field: &Field<'_>, word: &str, context: FieldContext<'_>) {
        // Developer Hub names one plug-in of an image as `IMAGE!folder`.
        let word = if word.starts_with("oci://") { word.split('!').next().unwrap_or(word) } else { word };
        if let Some(finding) = word::recognise(self.survey, &field.pointer, word, context) {
            self.report(finding);
        }
    }

    /// Takes a finding whose `path` is its location.
    fn report(&mut self, mut finding: Finding) {
        let name: &str = match &finding.needs {
            Needs::WholeImage { source, .. } => source,
            _ => &finding.from,
        };
        if !finding.from.is_empty() && !self.reported.insert((finding.path.clone(), name.into())) {
            return;
        }
        if let Some(end) = self.string_end {
            finding.inner = finding.path.get(end + 1..).map(str::to_owned);
            finding.path.truncate(end);
        }
        if !self.anchored.contains(&(finding.path.clone(), finding.from.clone())) {
            self.findings.push(finding);
        }
    }
}
