//! The Applications that an ApplicationSet makes.

use std::cell::Cell;
use std::collections::HashSet;

use serde_json::{Value, json};

use super::generators::{Generators, check_count, sorts_of};
use super::placeholders::Syntax;
use crate::checkout::render::data;
use crate::checkout::render::helm::MissingKey;
use crate::checkout::render::output::{Output, Part, RenderedSource};
use crate::checkout::render::renderers::Renderers;
use crate::engine::model::finding::RefType;
use crate::syntax::document::{Lenient, map_in};

/// A step for each generator, so that one which cannot be followed does not hide the others.
pub fn follow(renderers: Renderers<'_>, set: &Value) -> Vec<RenderedSource> {
    let spec = &set["spec"];
    let missing_key = MissingKey::of_options(spec["goTemplateOptions"].items());
    let syntax = Syntax { helm: renderers.helm, is_go: spec["goTemplate"].is_true(), missing_key };
    let name = set["metadata"]["name"].text();
    let runs = &Cell::new(0);
    let generators = Generators { syntax, sources: renderers.sources, name, runs };
    if spec["generators"].items().is_empty() {
        let cause = "it has no list of generators; add one".into();
        return vec![RenderedSource::new("/spec", RefType::Url, "generators", Err(cause))];
    }
    let mut count = 0;
    let mut steps = Vec::new();
    let mut names = HashSet::new();
    let mut repeated_name = None;
    for (index, generator) in spec["generators"].items().iter().enumerate() {
        for (sort, _) in sorts_of(generator) {
            let made = check_count(count).and_then(|()| applications(generators, set, generator, sort));
            let output = made.map(|applications| {
                count += applications.len();
                for name in applications.iter().filter_map(|made| made["metadata"]["name"].as_str()) {
                    if !names.insert(name.to_owned()) {
                        repeated_name = Some(name.to_owned());
                    }
                }
                if applications.is_empty() {
                    let warning = format!("a {sort} generator of the ApplicationSet {name} makes no Application");
                    renderers.sources.warn(warning);
                }
                let parts = applications.iter().map(|it| Part { text: it.to_string(), ..Part::default() });
                Output { parts: parts.collect(), ..Output::default() }
            });
            let pointer = format!("/spec/generators/{index}");
            steps.push(RenderedSource::new(&pointer, RefType::Url, &format!("{sort} generator"), output));
        }
    }
    if let Some(name) = repeated_name {
        let cause = format!("it makes two Applications named {name}, which Argo CD refuses; give each its own name");
        steps.push(RenderedSource::new("/spec/template/metadata/name", RefType::Url, &name, Err(cause)));
    }
    steps
}

fn applications(generators: Generators<'_>, set: &Value, generator: &Value, sort: &str) -> Result<Vec<Value>, String> {
    let mut template = json!({"template": set["spec"]["template"], "patch": set["spec"]["templatePatch"]});
    lay_over(&mut template["template"], &generator[sort]["template"]);
    let application = |filled: Value| {
        let mut application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"});
        application["metadata"] = filled["template"]["metadata"].clone();
        application["spec"] = filled["template"]["spec"].clone();
        let mut patch = data::parse(filled["patch"].text(), "its templatePatch")?;
        map_in(&mut patch).retain(|key, _| key == "metadata" || key == "spec");
        json_patch::merge(&mut application, &patch);
        let namespace = set["metadata"]["namespace"].text();
        map_in(&mut application["metadata"]).insert("namespace".into(), namespace.into());
        Ok(application)
    };
    let parameters = generators.parameters(generator, sort, &Value::Null)?;
    generators.syntax.fill(&template, &parameters)?.into_iter().map(application).collect()
}

/// A generator's own template has to spell out required fields, and leaves them empty to keep those of the set.
fn lay_over(template: &mut Value, own: &Value) {
    for (key, value) in own.entries() {
        // Argo CD holds these values as one text, so they are not merged.
        let is_whole = key == "valuesObject" && value.is_object();
        if value.is_object() && !is_whole {
            lay_over(map_in(template).entry(key).or_insert(Value::Null), value);
        } else if is_whole || !value.is_blank() {
            map_in(template).insert(key.clone(), value.clone());
        }
    }
}
