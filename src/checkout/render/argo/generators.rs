//! The sets of parameters that an ApplicationSet's generator gives.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::git_generator;
use super::placeholders::Syntax;
use crate::checkout::render::data;
use crate::checkout::render::limits::{MAX_GENERATED, MAX_GENERATOR_RUNS, check_size};
use crate::checkout::render::sources::Sources;
use crate::syntax::document::{Lenient, map_in};

const ASK_ARGO_CD: &str = "run `argocd appset generate FILE -o yaml | mirrorgate check --render - PATH`";

/// Runs the generators of one ApplicationSet.
#[derive(Clone, Copy)]
pub struct Generators<'g> {
    pub syntax: Syntax<'g>,
    pub sources: &'g Sources<'g>,
    /// The ApplicationSet's.
    pub name: &'g str,
    pub runs: &'g Cell<usize>,
}

/// Each key that says what sort of generator it is, with the settings under it. One entry may hold several.
pub fn sorts_of(generator: &Value) -> Vec<(&str, &Value)> {
    let sorts = generator.entries().filter(|(key, settings)| *key != "selector" && !settings.is_null());
    let all = Vec::from_iter(sorts.map(|(key, settings)| (key.as_str(), settings)));
    if all.is_empty() { vec![("", &Value::Null)] } else { all }
}

impl Generators<'_> {
    /// For a generator inside a matrix or a merge.
    fn inner_parameters(self, generator: &Value, outer: &Value) -> Result<Vec<Value>, String> {
        let [(sort, _)] = sorts_of(generator)[..] else {
            return Err("an entry of a matrix or a merge holds two generators, which Argo CD refuses; split it".into());
        };
        self.parameters(generator, sort, outer)
    }

    /// `outer` holds the parameters of a matrix's first generator, which the second may use.
    pub fn parameters(self, generator: &Value, sort: &str, outer: &Value) -> Result<Vec<Value>, String> {
        if self.runs.replace(self.runs.get() + 1) >= MAX_GENERATOR_RUNS {
            return Err(format!("its generators run over {MAX_GENERATOR_RUNS} times; split it"));
        }
        let settings = &generator[sort];
        let mut own = settings.clone();
        // These are filled in later, with more parameters.
        map_in(&mut own).retain(|key, _| !["values", "template", "generators"].contains(&key.as_str()));
        if !outer.is_null() {
            own = self.syntax.fill_once(&own, outer)?;
        }
        let mut all = match sort {
            "list" => self.list(&own)?,
            "git" => git_generator::parameters(self.sources, &own, self.syntax.is_go)?,
            "clusters" if own["selector"].is_blank() => vec![self.local_cluster()],
            "clusters" => return Err(needs_a_server("cluster generator has a selector, and so")),
            "matrix" => self.matrix(settings["generators"].items(), outer)?,
            "merge" => self.merge(settings["generators"].items(), own["mergeKeys"].items(), outer)?,
            "" => return Err("a generator is empty; complete it".into()),
            other => return Err(needs_a_server(&format!("{other} generator"))),
        };
        check_count(all.len())?;
        self.add_values(&settings["values"], &mut all, outer)?;
        if sort == "clusters" && own["flatList"].is_true() {
            all = vec![json!({"clusters": all})];
        }
        all.retain(|parameters| is_selected(&generator["selector"], parameters));
        Ok(all)
    }

    fn local_cluster(self) -> Value {
        self.sources.warn(format!(
            "the ApplicationSet {} was rendered for the local cluster only; for any others, {ASK_ARGO_CD}",
            self.name
        ));
        json!({"name": "in-cluster", "nameNormalized": "in-cluster", "server": "https://kubernetes.default.svc", "project": ""})
    }

    fn list(self, settings: &Value) -> Result<Vec<Value>, String> {
        let from_text = data::parse(settings["elementsYaml"].text(), "its elementsYaml")?;
        let mut all = Vec::new();
        for element in settings["elements"].items() {
            all.push(if self.syntax.is_go { element.clone() } else { flat_element(element)? });
        }
        all.extend_from_slice(from_text.items());
        Ok(all)
    }

    fn matrix(self, generators: &[Value], outer: &Value) -> Result<Vec<Value>, String> {
        let [first, second] = generators else {
            return Err("a matrix takes exactly two generators; correct it".into());
        };
        let mut all = Vec::new();
        let mut size = 0;
        for first in self.inner_parameters(first, outer)? {
            for second in self.inner_parameters(second, &merged(outer, &first))? {
                let differs = |(key, value): &(&String, &Value)| second.get(key).is_some_and(|other| other != *value);
                if let Some((key, _)) = first.entries().find(differs).filter(|_| !self.syntax.is_go) {
                    return Err(format!("both generators of its matrix set {key}, which Argo CD refuses; rename one"));
                }
                let both = merged(&second, &first);
                size += both.to_string().len();
                check_size(size, "what its matrix gives")?;
                all.push(both);
            }
            check_count(all.len())?;
        }
        Ok(all)
    }

    fn merge(self, generators: &[Value], keys: &[Value], outer: &Value) -> Result<Vec<Value>, String> {
        let ([first, _, ..], [_, ..]) = (generators, keys) else {
            return Err("a merge takes two or more generators, and mergeKeys; correct it".into());
        };
        let key_of =
            |parameters: &Value| -> Vec<Value> { keys.iter().map(|key| parameters[key.text()].clone()).collect() };
        let unique_parameters = |generator: &Value| {
            let all = self.inner_parameters(generator, outer)?;
            if HashSet::<Vec<Value>>::from_iter(all.iter().map(key_of)).len() < all.len() {
                return Err(
                    "a generator of its merge gives one key twice, which Argo CD refuses; remove one".to_owned()
                );
            }
            Ok(all)
        };
        let mut all = unique_parameters(first)?;
        for generator in &generators[1..] {
            let overrides = unique_parameters(generator)?;
            let overrides: HashMap<_, _> =
                overrides.iter().map(|parameters| (key_of(parameters), parameters)).collect();
            for parameters in &mut all {
                if let Some(over) = overrides.get(&key_of(parameters)) {
                    data::merge(parameters, over);
                }
            }
        }
        Ok(all)
    }

    fn add_values(self, values: &Value, all: &mut [Value], outer: &Value) -> Result<(), String> {
        if values.entries().next().is_none() {
            return Ok(());
        }
        let known: Vec<Value> = all.iter().map(|parameters| merged(parameters, outer)).collect();
        for (parameters, values) in all.iter_mut().zip(self.syntax.fill(values, &known)?) {
            let mut values = json!({"values": values});
            map_in(parameters).extend(if self.syntax.is_go {
                map_in(&mut values).clone()
            } else {
                data::flattened(&values)
            });
        }
        Ok(())
    }
}

/// Without Go templates, an element holds only strings, and a map of strings under `values`.
fn flat_element(element: &Value) -> Result<Value, String> {
    let own = element.entries().filter(|(key, _)| *key != "values");
    match own.chain(element["values"].entries()).find(|(_, value)| !value.is_string()) {
        Some((key, _)) => {
            Err(format!("{key} in its list is no string, which Argo CD refuses; quote it, or set goTemplate"))
        }
        None => Ok(data::flattened(element).into()),
    }
}

fn merged(base: &Value, over: &Value) -> Value {
    let mut merged = base.clone();
    if !over.is_null() {
        data::merge(&mut merged, over);
    }
    merged
}

pub fn check_count(count: usize) -> Result<(), String> {
    if count > MAX_GENERATED { Err(format!("it makes over {MAX_GENERATED} Applications; split it")) } else { Ok(()) }
}

fn needs_a_server(generator: &str) -> String {
    format!("its {generator} needs a running Argo CD; {ASK_ARGO_CD}")
}

/// Whether a label selector holds for the flattened parameters.
fn is_selected(selector: &Value, parameters: &Value) -> bool {
    if selector.is_blank() {
        return true;
    }
    let flat = data::flattened(parameters);
    let holds = |expression: &Value| {
        let value = flat.get(expression["key"].text());
        let is_listed = expression["values"].items().iter().any(|listed| value == Some(&listed.scalar().into()));
        match expression["operator"].text() {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "DoesNotExist" => value.is_none(),
            _ => value.is_some(),
        }
    };
    selector["matchLabels"].entries().all(|(key, value)| flat.get(key) == Some(&value.scalar().into()))
        && selector["matchExpressions"].items().iter().all(holds)
}
