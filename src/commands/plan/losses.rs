//! What the user has given an earlier plan, and a new one would lack.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::configuration::read_commented;
use super::rules::{FOR_CHARTS, FOR_TARGET_REPO};
use crate::engine::config::{Config, Rule};
use crate::syntax::document::text::redact;
use crate::syntax::document::{Lenient, commented, map_in};
use crate::syntax::reference::repo_url::key_of;

/// As `first_loss`, for two configurations. Without `was_merged`, the old one was made of flags and of the plan's own work.
pub fn in_config(old: &str, new: &Value, was_merged: bool) -> Option<String> {
    let mut old = read_commented(old);
    // Each plan is told its root, and works out the rest anew.
    map_in(&mut old).retain(|key, _| key != "mirror" && (was_merged || key != "outside"));
    let is_own =
        |rule: &Value| commented::comments_in(rule).any(|it| [FOR_TARGET_REPO, FOR_CHARTS].contains(&it.trim()));
    for list in ["/images/rules", "/repositories"] {
        if let Some(rules) = old.pointer_mut(list).and_then(Value::as_array_mut) {
            rules.retain(|rule| !is_own(rule));
        }
    }
    first_loss(&old, new)
}

/// The HTTP chart repositories that an earlier plan has given a place in the registry.
pub fn chart_rules_in(config: &str) -> Vec<Rule> {
    let config = read_commented(config);
    let own = config["repositories"]
        .items()
        .iter()
        .filter(|rule| commented::comments_in(rule).any(|it| it.trim() == FOR_CHARTS));
    own.map(|rule| Rule { source: rule["source"].text().into(), mirror: rule["mirror"].text().into() }).collect()
}

/// After `rewrite`, a render needs those to find the charts. Where they clash with the user's, the user's count.
pub fn with_chart_rules_of(earlier: &str, config: &Config) -> Config {
    let mut settings = config.file.clone();
    let mut rules = chart_rules_in(earlier);
    rules.retain(|rule| settings.repositories.iter().all(|given| key_of(&given.source) != key_of(&rule.source)));
    settings.repositories.append(&mut rules);
    config.with_settings(settings).unwrap_or_else(|_| config.clone())
}

/// An example of what is lost between two files, if anything is.
pub fn first_loss(old: &Value, new: &Value) -> Option<String> {
    let kept = HashSet::<&str>::from_iter(all_comments(new));
    let lost_comment = || all_comments(old).iter().any(|it| !kept.contains(it)).then(|| "a comment".into());
    lost_value(old, new).map(|path| redact(path.trim_start_matches('.')).into_owned()).or_else(lost_comment)
}

fn all_comments(value: &Value) -> Vec<&str> {
    let children = value.items().iter().chain(commented::keys(value).map(|key| &value[key]));
    commented::comments_in(value).chain(children.flat_map(all_comments)).collect()
}

/// The way to a value of `old` that `new` does not hold.
fn lost_value(old: &Value, new: &Value) -> Option<String> {
    match old {
        Value::Null => None,
        Value::Object(_) => {
            commented::keys(old).find_map(|key| lost_value(&old[key], &new[key]).map(|rest| format!(".{key}{rest}")))
        }
        Value::Array(items) => {
            let mut by_name = HashMap::<String, Vec<&Value>>::new();
            for item in new.items().iter() {
                by_name.entry(name_of(item)).or_default().push(item);
            }
            let is_kept = |item: &Value| {
                by_name.get(&name_of(item)).is_some_and(|all| all.iter().any(|new| lost_value(item, new).is_none()))
            };
            items.iter().find(|item| !is_kept(item)).map(|item| format!(": {}", name_of(item)))
        }
        _ => (old != new).then(String::new),
    }
}

fn name_of(item: &Value) -> String {
    ["name", "catalog", "source", "key"].iter().find_map(|key| item.get(key)).unwrap_or(item).scalar()
}
