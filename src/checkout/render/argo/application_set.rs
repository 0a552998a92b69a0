//! The Applications that an ApplicationSet makes.

use std::cell::Cell;

use serde_json::{Value, json};

use super::generators::{Generators, check_count, sort_of};
use super::placeholders::Syntax;
use crate::checkout::render::data;
use crate::checkout::render::output::{Output, Part, RenderedSource};
use crate::checkout::render::renderers::Renderers;
use crate::engine::model::finding::RefType;
use crate::syntax::document::{Lenient, map_in};

/// A step for each generator, so that one which cannot be followed does not hide the others.
pub fn follow(renderers: Renderers<'_>, set: &Value) -> Vec<RenderedSource> {
    let spec = &set["spec"];
    let refuses_missing_keys = spec["goTemplateOptions"].items().contains(&"missingkey=error".into());
    let syntax = Syntax { helm: renderers.helm, is_go: spec["goTemplate"].is_true(), refuses_missing_keys };
    let name = set["metadata"]["name"].text();
    let runs = &Cell::new(0);
    let generators = Generators { syntax, sources: renderers.sources, name, runs };
    let mut count = 0;
    let step = |(index, generator): (usize, &Value)| {
        let output = check_count(count).and_then(|()| applications(generators, set, generator)).map(|applications| {
            count += applications.len();
            if applications.is_empty() {
                let sort = sort_of(generator).0;
                renderers.sources.warn(format!("a {sort} generator of the ApplicationSet {name} makes no Application"));
            }
            let parts = applications.iter().map(|it| Part { text: it.to_string(), ..Part::default() });
            Output { parts: parts.collect(), ..Output::default() }
        });
        let reference = format!("{} generator", sort_of(generator).0);
        RenderedSource::new(&format!("/spec/generators/{index}"), RefType::Url, &reference, output)
    };
    match spec["generators"].items() {
        [] => vec![RenderedSource::new(
            "/spec",
            RefType::Url,
            "generators",
            Err("it has no list of generators; add one".into()),
        )],
        all => all.iter().enumerate().map(step).collect(),
    }
}

fn applications(generators: Generators<'_>, set: &Value, generator: &Value) -> Result<Vec<Value>, String> {
    let mut template = json!({"template": set["spec"]["template"], "patch": set["spec"]["templatePatch"]});
    if let Some(own) = without_blanks(&sort_of(generator).1["template"]) {
        data::merge(&mut template["template"], &own);
    }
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
    let parameters = generators.parameters(generator, &Value::Null)?;
    generators.syntax.fill(&template, &parameters)?.into_iter().map(application).collect()
}

/// A generator's own template has to spell out required fields, and leaves them empty to keep those of the set.
fn without_blanks(value: &Value) -> Option<Value> {
    match value {
        _ if value.is_blank() => None,
        Value::Object(map) => Some(map.iter().filter_map(|(key, child)| Some((key, without_blanks(child)?))).collect()),
        other => Some(other.clone()),
    }
}
