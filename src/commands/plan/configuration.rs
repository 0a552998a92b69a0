//! config.yaml: the user's configuration, with its comments, and with the plan's rules added.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::rules::Explained;
use crate::engine::config::{ConfigFile, ConfigSource};
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::{OWN_COMMENT, is_users_comment};
use crate::syntax::document::{Lenient, commented, list_at, map_in, yaml};

/// Stands where only the user knows the address.
pub const FILL_IN: &str = "__FILL_IN__";

pub struct Configuration(Value);

impl Configuration {
    /// `text` is that of the user's file, from which `snapshot` was made with the flags.
    pub fn new(text: &str, snapshot: &Snapshot) -> Configuration {
        let is_kept = |comment: &str| is_users_comment(comment) && !comment.contains(FILL_IN);
        let documents = yaml::load(text).documents;
        let mut file = documents.first().map(|document| commented::read(text, document, is_kept)).unwrap_or_default();
        let checked = &snapshot.config.file;
        map_in(&mut file)
            .extend([("version".into(), checked.version.into()), ("mirror".into(), json!(checked.mirror))]);
        if !file["mode"].is_null() || checked.mode != ConfigFile::default().mode {
            file["mode"] = json!(checked.mode);
        }
        let of_flags = checked.images.rules.iter().skip(file["images"]["rules"].items().len());
        commented::put_first(&mut file, &["version", "mirror"]);
        let mut configuration = Configuration(file);
        of_flags.for_each(|rule| list_at(&mut configuration.0, &["images", "rules"]).push(json!(rule)));
        configuration
    }

    pub fn add_outside(&mut self, hosts: BTreeSet<String>) {
        hosts.into_iter().for_each(|host| list_at(&mut self.0, &["outside"]).push(host.into()));
    }

    pub fn add_image_rules(&mut self, rules: Vec<Explained>) {
        self.add(&["images", "rules"], rules);
    }

    pub fn add_repositories(&mut self, rules: Vec<Explained>) {
        self.add(&["repositories"], rules);
    }

    fn add(&mut self, keys: &[&str], rules: Vec<Explained>) {
        for (rule, reason) in rules {
            // Unlike the plan's other comments, this one stays if the file is merged again, as its rule does.
            commented::comment_on_item(list_at(&mut self.0, keys).push_mut(json!(rule)), &reason);
        }
    }

    /// As a comment, since the webhook could not use it as it is.
    pub fn add_unfinished_repository(&mut self, url: &str) {
        let entry = list_at(&mut self.0, &["repositories"]).push_mut(Value::Null);
        commented::comment(
            entry,
            "",
            &format!("{OWN_COMMENT} FILL IN this repository's address inside the gap, and remove the #"),
        );
        commented::comment(entry, "", &format!("- {{source: {}, mirror: {FILL_IN}}}", json!(url)));
    }

    pub fn text(&self) -> String {
        commented::write(&self.0)
    }

    /// What the webhook would make of this very text.
    pub fn applied_to(&self, snapshot: &Snapshot) -> Result<Snapshot> {
        let own_namespace = snapshot.config.own_namespace.clone();
        let source = ConfigSource { path: Some("config.yaml".into()), own_namespace, ..ConfigSource::default() };
        let (config, _) = source.parse(self.text().into()).context("the plan's configuration would be refused")?;
        Ok(Snapshot { config: Arc::new(config), facts: snapshot.facts.clone() })
    }
}
