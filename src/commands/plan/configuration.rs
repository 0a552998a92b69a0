//! config.yaml: the user's configuration, with its comments, and with the plan's rules added.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::rules::ExplainedRule;
use crate::engine::config::{Config, ConfigFile};
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::{OWN_COMMENT, is_users_comment};
use crate::syntax::document::{Lenient, commented, list_at, map_in, yaml};

/// Stands where only the user knows the address.
const FILL_IN: &str = "__FILL_IN__";

/// The plan's configuration, in two forms that get each addition alike.
pub struct Configuration {
    /// As it will be written, with its comments.
    written: Value,
    /// As the engine reads it.
    settings: ConfigFile,
    /// `settings` has something that `apply_to` has not handed on yet.
    has_additions: bool,
}

impl Configuration {
    /// `text` is that of the user's file, from which `config` was made with the flags.
    pub fn new(text: &str, config: &Config) -> Configuration {
        let settings = config.file.clone();
        let mut written = read_commented(text);
        map_in(&mut written)
            .extend([("version".into(), settings.version.into()), ("mirror".into(), json!(settings.mirror))]);
        if !written["mode"].is_null() || settings.mode != ConfigFile::default().mode {
            written["mode"] = json!(settings.mode);
        }
        commented::put_first(&mut written, &["version", "mirror"]);
        let rules_in_file = written["images"]["rules"].items().len();
        for rule in settings.images.rules.iter().skip(rules_in_file) {
            list_at(&mut written, &["images", "rules"]).push(json!(rule));
        }
        Configuration { written, settings, has_additions: false }
    }

    pub fn add_outside(&mut self, hosts: BTreeSet<String>) {
        for host in hosts {
            list_at(&mut self.written, &["outside"]).push(host.as_str().into());
            self.settings.outside.push(host);
            self.has_additions = true;
        }
    }

    pub fn add_image_rules(&mut self, rules: Vec<ExplainedRule>) {
        for explained in rules {
            self.write_rule(&["images", "rules"], &explained);
            self.settings.images.rules.push(explained.rule);
        }
    }

    pub fn add_repositories(&mut self, rules: Vec<ExplainedRule>) {
        for explained in rules {
            self.write_rule(&["repositories"], &explained);
            self.settings.repositories.push(explained.rule);
        }
    }

    fn write_rule(&mut self, keys: &[&str], ExplainedRule { rule, reason }: &ExplainedRule) {
        // Unlike the plan's other comments, this one stays if the file is merged again, as its rule does.
        commented::comment_on_item(list_at(&mut self.written, keys).push_mut(json!(rule)), reason);
        self.has_additions = true;
    }

    /// As a comment, since the webhook could not use it as it is.
    pub fn add_unfinished_repository(&mut self, url: &str) {
        let entry = list_at(&mut self.written, &["repositories"]).push_mut(Value::Null);
        let advice = format!("{OWN_COMMENT} FILL IN this repository's address inside the gap, and remove the #");
        commented::comment(entry, "", &advice);
        commented::comment(entry, "", &format!("- {{source: {}, mirror: {FILL_IN}}}", json!(url)));
    }

    /// Makes the snapshot decide by what has been added. Returns whether anything was.
    pub fn apply_to(&mut self, snapshot: &mut Snapshot) -> Result<bool> {
        if !std::mem::take(&mut self.has_additions) {
            return Ok(false);
        }
        let config = snapshot.config.with_settings(self.settings.clone());
        snapshot.config = Arc::new(config.context("the plan's configuration would be refused")?);
        Ok(true)
    }

    pub fn into_written(self) -> Value {
        self.written
    }
}

/// One of the plan's YAML files, with the comments that are to be kept.
pub fn read_commented(text: &str) -> Value {
    let is_kept = |comment: &str| is_users_comment(comment) && !comment.contains(FILL_IN);
    yaml::load(text).documents.first().map(|document| commented::read(text, document, is_kept)).unwrap_or_default()
}
