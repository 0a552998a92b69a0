//! Where an object keeps Argo CD's `ignoreDifferences` for all kinds, and how the rule is put there.

use serde_json::{Value, json};

use super::rule::is_rule;
use super::yaml_text;
use crate::engine::model::resource::{ARGO_CDS, CONFIG_MAPS, Resource};

const SPLIT_KEY: &str = "resource.customizations.ignoreDifferences.all";
/// The older way to say the same. `SPLIT_KEY` would hide what it has.
const JOINT_KEY: &str = "resource.customizations";
const STRUCTURED_KEY: &str = "resourceIgnoreDifferences";
const OVERLAY_KEY: &str = "gitops.customArgoYaml";

/// One step on the way to the list of jq expressions.
#[derive(Debug, Clone, Copy, PartialEq)]
enum PathStep {
    Key(&'static str),
    /// Into the YAML that a string holds.
    Yaml,
}

use PathStep::{Key, Yaml};

/// The list of jq expressions in one object, whether it exists yet or not.
#[derive(Debug, Clone)]
pub struct DriftSetting {
    pub resource: Resource<'static>,
    pub object: Value,
    path: Vec<PathStep>,
    /// For patterns-operator's overlay, which replaces whole keys of an ArgoCD's spec: the key, and what the spec has.
    replaced: Option<(&'static str, Value)>,
}

impl DriftSetting {
    /// In `argocd-cm`.
    pub fn in_config_map(object: Value) -> DriftSetting {
        let within = path_in_settings(&object["data"]).unwrap_or(vec![Key(SPLIT_KEY), Yaml]);
        DriftSetting::new(CONFIG_MAPS, object, &[Key("data")], within)
    }

    pub fn in_argo_cd(object: Value) -> DriftSetting {
        let within = path_in_spec(&object["spec"]);
        DriftSetting::new(ARGO_CDS, object, &[Key("spec")], within)
    }

    /// In patterns-operator's ConfigMap. `spec` is that of the operator's ArgoCD, or null.
    pub fn in_overlay(object: Value, spec: &Value) -> DriftSetting {
        let overlay = parsed(&object["data"][OVERLAY_KEY]).unwrap_or_default();
        let within = path_in_spec(if overlay["extraConfig"].is_null() { spec } else { &overlay });
        let replaced = match within[0] {
            Key(key) if !spec[key].is_null() => Some((key, spec[key].clone())),
            _ => None,
        };
        DriftSetting {
            replaced,
            ..DriftSetting::new(CONFIG_MAPS, object, &[Key("data"), Key(OVERLAY_KEY), Yaml], within)
        }
    }

    fn new(resource: Resource<'static>, object: Value, start: &[PathStep], within: Vec<PathStep>) -> DriftSetting {
        DriftSetting { resource, object, path: [start, &within, &[Key("jqPathExpressions")]].concat(), replaced: None }
    }

    pub fn namespace(&self) -> &str {
        self.object["metadata"]["namespace"].as_str().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.object["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// The keys that lead to the setting in its object, joined by dots.
    pub fn place(&self) -> String {
        let keys = self.path.iter().map_while(|step| if let Key(key) = step { Some(*key) } else { None });
        Vec::from_iter(keys).join(".")
    }

    /// The rule that the setting has, of whichever release.
    pub fn rule(&self) -> Result<Option<String>, String> {
        let expressions = value_at(&self.object, &self.path).map_err(|cause| self.obstacle(&cause))?;
        let mut texts = expressions.as_array().into_iter().flatten().filter_map(Value::as_str);
        Ok(texts.find(|text| is_rule(text)).map(str::to_owned))
    }

    /// The whole object with this rule, or with none.
    pub fn object_with(&self, rule: Option<&str>) -> Result<Value, String> {
        let mut object = self.changed(&self.object, &self.path, rule).map_err(|cause| self.obstacle(&cause))?;
        if self.resource == ARGO_CDS && object["spec"].is_null() {
            object["spec"] = json!({});
        }
        Ok(object)
    }

    /// As `object_with`, but as YAML, and with no other setting, since those may hold credentials.
    pub fn manifest_with(&self, rule: &str) -> Result<String, String> {
        let is_setting = |step: &PathStep| matches!(step, Key(SPLIT_KEY | STRUCTURED_KEY | "ignoreDifferences"));
        let (outer, inner) = self.path.split_at(self.path.iter().rposition(is_setting).map_or(0, |last| last + 1));
        let changed = value_at(&self.object, outer).and_then(|value| match &self.replaced {
            Some((STRUCTURED_KEY, kept)) if value.is_null() => self.changed(kept, inner, Some(rule)),
            _ => self.changed(&value, inner, Some(rule)),
        });
        let mut value = changed.map_err(|cause| self.obstacle(&cause))?;
        for step in outer.iter().rev() {
            value = match step {
                Key(key) => json!({*key: value}),
                Yaml => yaml_text::written(&value)?.into(),
            };
        }
        let metadata = json!({"name": self.name(), "namespace": self.namespace()});
        let mut manifest =
            json!({"apiVersion": self.object["apiVersion"], "kind": self.resource.kind, "metadata": metadata});
        json_patch::merge(&mut manifest, &value);
        Ok(format!("---\n{}", yaml_text::written(&manifest)?))
    }

    fn obstacle(&self, cause: &str) -> String {
        format!("its {} cannot be changed: {cause}", self.place())
    }

    /// Null stands for a value that has nothing left in it.
    fn changed(&self, value: &Value, path: &[PathStep], rule: Option<&str>) -> Result<Value, String> {
        match path.split_first() {
            None => with_rule(value, rule),
            Some((Yaml, rest)) => {
                let old = parsed(value)?;
                let new = self.changed(&old, rest, rule)?;
                if new == old {
                    return Ok(value.clone());
                }
                let text = yaml_text::rewritten(value.as_str().unwrap_or_default(), &old, &new)?;
                Ok(if text.is_empty() { Value::Null } else { text.into() })
            }
            Some((Key(key), rest)) => {
                let key = as_spelled_in(value, key);
                let mut map = match value {
                    Value::Object(map) => map.clone(),
                    Value::Null => Default::default(),
                    _ => return Err(format!("what should hold {key} is no map; correct that")),
                };
                let old = match &self.replaced {
                    Some((replaced, kept)) if *replaced == key && value[key].is_null() && rule.is_some() => kept,
                    _ => &value[key],
                };
                match self.changed(old, rest, rule)? {
                    Value::Null => map.shift_remove(key),
                    new => map.insert(key.into(), new),
                };
                Ok(if map.is_empty() { Value::Null } else { map.into() })
            }
        }
    }
}

fn with_rule(expressions: &Value, rule: Option<&str>) -> Result<Value, String> {
    let mut list = match expressions {
        Value::Array(list) => list.clone(),
        Value::Null => Vec::new(),
        _ => return Err("jqPathExpressions is no list; correct that".into()),
    };
    list.retain(|expression| !expression.as_str().is_some_and(is_rule));
    list.extend(rule.map(Value::from));
    Ok(if list.is_empty() { Value::Null } else { list.into() })
}

/// Argo CD reads the names of fields in any case, and of two it keeps one. A ConfigMap's keys, which have dots, are exact.
fn as_spelled_in<'v>(map: &'v Value, key: &'v str) -> &'v str {
    let mut keys = map.as_object().into_iter().flat_map(|map| map.keys());
    let other = keys.find(|own| own.eq_ignore_ascii_case(key)).filter(|_| map.get(key).is_none() && !key.contains('.'));
    other.map_or(key, String::as_str)
}

fn parsed(text: &Value) -> Result<Value, String> {
    yaml_text::parse(text.as_str().unwrap_or_default())
}

fn value_at(object: &Value, path: &[PathStep]) -> Result<Value, String> {
    let mut value = object.clone();
    for step in path {
        value = match step {
            Key(key) => value[as_spelled_in(&value, key)].clone(),
            Yaml => parsed(&value)?,
        };
    }
    Ok(value)
}

/// Within the keys of `argocd-cm`. `None` if they have no such setting.
fn path_in_settings(settings: &Value) -> Option<Vec<PathStep>> {
    let joint = vec![Key(JOINT_KEY), Yaml, Key("*/*"), Key("ignoreDifferences"), Yaml];
    if settings[SPLIT_KEY].is_string() {
        Some(vec![Key(SPLIT_KEY), Yaml])
    } else {
        value_at(settings, &joint).is_ok_and(|found| !found.is_null()).then_some(joint)
    }
}

/// The operator writes `extraConfig` over all else.
fn path_in_spec(spec: &Value) -> Vec<PathStep> {
    match path_in_settings(&spec["extraConfig"]) {
        Some(within) => [&[Key("extraConfig")], &within[..]].concat(),
        None => vec![Key(STRUCTURED_KEY), Key("all")],
    }
}
