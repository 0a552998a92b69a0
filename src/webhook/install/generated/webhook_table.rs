//! The chart's table of webhook entries: one default entry, and a row of differences for each kind.
//!
//! A difference replaces a whole field, and null removes it. templates/webhooks.yaml puts the entries together again.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::defaults::{RELEASE_NAMESPACE, default_config, with_example};
use crate::engine::config::Config;
use crate::engine::kinds::{self, Kind, Switch};
use crate::engine::model::mode::Mode;
use crate::webhook::install::webhooks::{config_entry, mutating_entries_for, validating_entries_for};

type FieldDifferences = Map<String, Value>;

/// What is special about one kind.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct KindRow {
    key: String,
    group: String,
    kind: String,
    plural: String,
    /// It does not give way to a declaration of its resource or its key.
    #[serde(skip_serializing_if = "is_false")]
    is_reserved: bool,
    #[serde(skip_serializing_if = "is_false")]
    is_opt_in: bool,
    /// The switch without which it has no entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    only_with: Option<Value>,
    /// The switch without which it has no validating entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    validates_only_with: Option<Value>,
    /// How the one rule of its entries differs from the default's.
    #[serde(skip_serializing_if = "Map::is_empty")]
    rule: FieldDifferences,
    entries: Vec<EntryRow>,
}

/// One mutating entry of a kind.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct EntryRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    only_in_mode: Option<&'static str>,
    /// The validating configuration has it too.
    #[serde(skip_serializing_if = "is_false")]
    also_validates: bool,
    #[serde(skip_serializing_if = "Map::is_empty")]
    differences: FieldDifferences,
}

fn is_false(value: &bool) -> bool {
    !value
}

pub fn table() -> Value {
    let config = default_config(RELEASE_NAMESPACE);
    let field = json!({"path": "spec.image", "holds": "image"});
    let example = |scope| with_example(scope, field.clone()).unwrap().iter().last().unwrap().clone();
    let default = json!(mutating_entries_for(&config, &example("Namespaced"), Mode::Enforce)[0]);
    let pods = kinds::pods();
    let validating = differences(
        &json!(mutating_entries_for(&config, pods, Mode::Enforce)[0]),
        &json!(validating_entries_for(&config, pods, Mode::Enforce)[0]),
    );
    let row = |kind: &Kind| kind_row(&config, &default, kind);
    json!({
        "default": default,
        "validating": validating,
        "builtIn": Vec::from_iter(kinds::built_in().filter(|kind| kind.declared.admit).map(row)),
        "declared": {"Namespaced": row(&example("Namespaced")), "Cluster": row(&example("Cluster"))},
        "ownConfig": config_entry(&config),
    })
}

fn kind_row(config: &Config, default: &Value, kind: &Kind) -> KindRow {
    // The template gives the default entry these three names of the kind.
    let mut default = default.clone();
    default["name"] = json!(format!("{}.mirrorgate.io", kind.key().to_ascii_lowercase()));
    default["rules"][0]["apiGroups"] = json!([kind.declared.group]);
    default["rules"][0]["resources"] = json!([kind.declared.plural]);

    let rules = json!(mutating_entries_for(config, kind, Mode::Enforce)[0].rules);
    let rule = differences(&default["rules"][0], &rules[0]);
    default["rules"] = rules;

    let describe = |switch: Switch| json!({"setting": switch, "default": config.is_on(switch)});
    KindRow {
        key: kind.key().into(),
        group: kind.declared.group.clone(),
        kind: kind.declared.kind.clone(),
        plural: kind.declared.plural.clone(),
        is_reserved: kind.traits.reserved,
        is_opt_in: kind.traits.opt_in,
        only_with: kind.traits.only_with.map(describe),
        validates_only_with: kind.traits.rejects_only_with.map(describe),
        rule,
        entries: entry_rows(config, &default, kind),
    }
}

/// The entries of both modes, listed once if the mode makes no difference.
fn entry_rows(config: &Config, default: &Value, kind: &Kind) -> Vec<EntryRow> {
    let enforced = entry_rows_in(config, default, kind, Mode::Enforce);
    let audited = entry_rows_in(config, default, kind, Mode::Audit);
    if enforced == audited {
        return enforced;
    }
    let mut rows = Vec::new();
    for (mode, entries) in [(Mode::Enforce, enforced), (Mode::Audit, audited)] {
        for entry in entries {
            rows.push(EntryRow { only_in_mode: Some(mode.name()), ..entry });
        }
    }
    rows
}

fn entry_rows_in(config: &Config, default: &Value, kind: &Kind, mode: Mode) -> Vec<EntryRow> {
    let validating = validating_entries_for(config, kind, mode);
    let mut rows = Vec::new();
    for entry in mutating_entries_for(config, kind, mode) {
        rows.push(EntryRow {
            only_in_mode: None,
            also_validates: validating.iter().any(|other| other.name == entry.name),
            differences: differences(default, &json!(entry)),
        });
    }
    rows
}

fn differences(default: &Value, actual: &Value) -> FieldDifferences {
    let mut found = Map::new();
    for key in default.as_object().unwrap().keys().chain(actual.as_object().unwrap().keys()) {
        if default[key] != actual[key] {
            found.insert(key.clone(), actual[key].clone());
        }
    }
    found
}
