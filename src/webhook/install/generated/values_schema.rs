//! The chart's values.schema.json, in draft 7, which every Helm reads.
//!
//! Its `config` is the binary's JSON Schema, made to take the other spellings that the binary takes, and to refuse
//! more of what the binary refuses.

use clap::ValueEnum;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::defaults::with_example;
use super::patterns;
use crate::engine::config::{ConfigFile, OPTIONAL, SWITCHES};
use crate::syntax::document::yaml_1_1::{FALSE_WORDS, TRUE_WORDS};
use crate::webhook::install::audit_job::SCHEDULE;
use crate::webhook::install::names::NAME_LABEL;
use crate::webhook::install::options::Tls;

pub fn schema(notice: &str) -> Value {
    let mut config = binary_schema();
    let definitions = json!({"switch": switch(), "modeOfKind": mode_of_kind(&mut config)});
    adapt_to_helm(&mut config);
    let mut modes = vec![json!("")];
    modes.extend(list(&config["properties"]["mode"]["enum"]));
    let texts = json!({"type": "object", "additionalProperties": {"type": "string"}});
    // The selectors and the Service go by this label.
    let mut labels = texts.clone();
    labels["properties"] = json!({NAME_LABEL: false});
    let only = |keys: &[&str]| {
        let properties = Map::from_iter(keys.iter().map(|key| (key.to_string(), json!(true))));
        json!({"type": "object", "properties": properties, "additionalProperties": false})
    };
    let secret =
        json!({"type": ["string", "object"], "required": ["name"], "properties": {"name": {"type": "string"}}});
    let mut toleration = only(&["key", "operator", "value", "effect", "tolerationSeconds"]);
    toleration["properties"]["value"] = json!({"type": "string"});
    json!({
        "$schema": SchemaSettings::draft07().meta_schema,
        "$comment": notice,
        "type": "object",
        "additionalProperties": false,
        "properties": {
            // A parent chart sets these two.
            "global": {"type": "object"},
            "enabled": {"type": "boolean"},
            "mirror": {"type": "string"},
            "mode": {"enum": modes},
            "image": {"type": "string"},
            "replicas": {"type": "integer", "minimum": 1},
            "maxUnavailable": {"anyOf": [{"const": ""}, {"type": "integer", "minimum": 1}]},
            "tls": {"enum": Vec::from_iter(Tls::value_variants().iter().map(tls_name))},
            "tlsMinVersion": {"anyOf": [{"enum": ["1.2", "1.3"]}, {"enum": [1.2, 1.3]}]},
            "resources": only(&["requests", "limits"]),
            "nodeSelector": texts,
            "tolerations": {"type": "array", "items": toleration},
            "affinity": only(&["nodeAffinity", "podAffinity", "podAntiAffinity"]),
            "imagePullSecrets": {"type": "array", "items": secret},
            "commonLabels": labels,
            "commonAnnotations": texts,
            "podLabels": labels,
            "podAnnotations": texts,
            "monitoring": {"enum": [true, false, "cluster", "user-workload"]},
            "dashboard": {"type": "boolean"},
            "auditSchedule": {"type": "string", "pattern": format!("^$|{SCHEDULE}")},
            "networkPolicy": {"enum": [true, false, "auto"]},
            "apiServerCidrs": {"type": "array", "items": {"type": "string", "pattern": patterns::ADDRESS_RANGE}},
            "config": config,
        },
        "definitions": definitions,
    })
}

/// A provider, as the flag and the chart's value spell it.
fn tls_name(tls: &Tls) -> String {
    tls.to_possible_value().unwrap().get_name().into()
}

/// The binary's schema of the configuration, in one piece.
fn binary_schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut config = settings.into_generator().into_root_schema_for::<ConfigFile>().to_value();
    for_each_schema(&mut config, &simplify);
    config
}

fn adapt_to_helm(config: &mut Value) {
    for_each_schema(config, &take_other_spellings);
    set_special_values(config);
    add_patterns(config);
    add_field_options(at(config, "kinds.*.fields.*"));
    for_each_schema(config, &let_credentials_pass);
}

/// The spellings of a switch. The binary reads a quoted `yes` or `no` as a boolean.
fn switch() -> Value {
    let mut spellings = vec![json!(true), json!(false)];
    spellings.extend(TRUE_WORDS.iter().chain(&FALSE_WORDS).map(|word| json!(word)));
    json!({"enum": spellings})
}

/// The values under `modes`. Helm reads an unquoted `off` as false.
fn mode_of_kind(config: &mut Value) -> Value {
    let mut choices = list(&at(config, "modes")["additionalProperties"]["enum"]);
    choices.retain(Value::is_string);
    choices.push(json!(false));
    json!({"enum": choices})
}

/// Helm applies no defaults, and words a failed `enum` better than a failed `oneOf`.
fn simplify(schema: &mut Map<String, Value>) {
    schema.shift_remove("default");
    if let Some(choices) = schema.shift_remove("oneOf") {
        let constant = |choice: Value| choice.get("const").cloned().expect("each choice in a oneOf is a constant");
        schema.insert("enum".into(), list(&choices).into_iter().map(constant).collect());
    }
}

/// The binary reads some keys with no value as unset, and takes several spellings of a switch.
fn take_other_spellings(schema: &mut Map<String, Value>) {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (key, setting) in properties.into_iter().flatten() {
        if OPTIONAL.contains(&key.as_str()) && setting["type"].is_string() {
            setting["type"] = json!([setting["type"], "null"]);
        }
        if SWITCHES.contains(&key.as_str()) {
            *setting = json!({"description": setting["description"], "$ref": "#/definitions/switch"});
        }
    }
}

fn set_special_values(config: &mut Value) {
    let mut replace = |path: &str, key: &str, value: Value| {
        let setting = at(config, path);
        *setting = json!({"description": setting["description"], key: value});
    };
    replace("version", "enum", json!([1, "1"]));
    // A mirror with no value is a mistake, and not an unset one.
    replace("mirror", "type", json!("string"));
    // The template tests this one as it stands.
    replace("objectExemptions", "type", json!("boolean"));

    // A template checks the keys, since `kinds` adds to them.
    let modes = at(config, "modes");
    let mode = json!({"$ref": "#/definitions/modeOfKind"});
    for built_in in modes["properties"].as_object_mut().unwrap().values_mut() {
        *built_in = mode.clone();
    }
    modes["additionalProperties"] = mode;
}

/// `mirror` has none: a template checks it, together with the value that beats it.
fn add_patterns(config: &mut Value) {
    let catalog = json!({"type": "string", "pattern": patterns::catalog()});
    for (path, keywords) in [
        ("previousMirrors.*", json!({"pattern": patterns::location()})),
        ("reachable.*", json!({"pattern": patterns::reachable_host()})),
        ("outside.*", json!({"pattern": patterns::reachable_host()})),
        ("images.rules.*.source", json!({"pattern": patterns::image_source()})),
        ("images.rules.*.mirror", json!({"pattern": patterns::location()})),
        ("images.pullSecret", json!({"pattern": patterns::object_name(), "maxLength": 253})),
        ("catalogs.map", json!({"propertyNames": catalog, "additionalProperties": catalog})),
        ("repositories.*.source", patterns::repository()),
        ("repositories.*.mirror", patterns::repository()),
        ("mirrorSecrets.*.mirror", patterns::repository()),
        ("mirrorSecrets.*.secret", json!({"pattern": patterns::object_name(), "maxLength": 253})),
        ("mirrorSecrets.*.certSecret", json!({"pattern": patterns::object_name(), "maxLength": 253})),
        ("kinds.*.fields.*.path", patterns::field_path()),
    ] {
        at(config, path).as_object_mut().unwrap().extend(keywords.as_object().unwrap().clone());
    }
}

/// Refuses the options that a field cannot use. The binary's own check says which those are.
fn add_field_options(field: &mut Value) {
    let keys_beside = Vec::from_iter(field["properties"]["beside"]["properties"].as_object().unwrap().keys().cloned());
    // Each set of refused options, with the values of `holds` that it is for.
    let mut groups: Vec<(Value, Vec<Value>)> = Vec::new();
    for holds in list(&field["properties"]["holds"]["enum"]) {
        let is_refused = |option: &str, value: Value| {
            with_example("Namespaced", json!({"path": "spec.a", "holds": holds, option: value})).is_none()
        };
        let options = [("prefix", "oci://"), ("registryPrefix", "oci://"), ("secret", "secretRef.name")];
        let mut refused =
            unset(options.iter().filter(|(key, value)| is_refused(key, json!(value))).map(|(key, _)| key));
        refused["properties"]["beside"] =
            unset(keys_beside.iter().filter(|key| is_refused("beside", json!({*key: "b"}))));
        match groups.iter_mut().find(|(known, _)| *known == refused) {
            Some((_, members)) => members.push(holds),
            None => groups.push((refused, vec![holds])),
        }
    }
    let mut rules = Vec::new();
    for (refused, members) in groups {
        rules.push(json!({"if": {"properties": {"holds": {"enum": members}}}, "then": refused}));
    }
    rules.push(json!({
        "if": {"properties": {"path": {"pattern": patterns::ENDS_IN_A_LIST}}},
        "then": {"properties": {"beside": unset(keys_beside.iter()), "secret": {"type": "null"}}},
    }));
    field["allOf"] = rules.into();
}

/// A schema for a map in which these keys have no value.
fn unset(keys: impl Iterator<Item = impl ToString>) -> Value {
    json!({"properties": Map::from_iter(keys.map(|key| (key.to_string(), json!({"type": "null"}))))})
}

/// Helm prints a value that fails a pattern. So credentials pass here, and a template refuses them.
fn let_credentials_pass(schema: &mut Map<String, Value>) {
    if let Some(Value::String(pattern)) = schema.get_mut("pattern") {
        *pattern = format!("{pattern}|{}", patterns::CREDENTIALS);
    }
}

/// Visits the schema of each setting, the outer ones first.
fn for_each_schema(schema: &mut Value, visit: &dyn Fn(&mut Map<String, Value>)) {
    let Value::Object(schema) = schema else { return };
    visit(schema);
    for (keyword, inner) in schema {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(keys)) => keys.values_mut().for_each(|key| for_each_schema(key, visit)),
            ("items" | "additionalProperties" | "propertyNames", inner) => for_each_schema(inner, visit),
            _ => {}
        }
    }
}

/// The schema of a setting such as `images.rules.*.source`, where `*` is each item of a list.
fn at<'s>(config: &'s mut Value, path: &str) -> &'s mut Value {
    let step = |key: &str| if key == "*" { "/items".into() } else { format!("/properties/{key}") };
    let pointer: String = path.split('.').map(step).collect();
    config.pointer_mut(&pointer).unwrap_or_else(|| panic!("the configuration has no setting {path}"))
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().expect("the binary's schema has a list here").clone()
}
