//! The `ResourceList` that kustomize hands to a function.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Text;
use crate::engine::model::object::{name_of, namespace_of};
use crate::syntax::document::Node;
use crate::syntax::document::yaml::{self, Document, Problem, Style};

const CONFIG_KEYS: [&str; 4] = ["apiVersion", "kind", "metadata", "data"];

/// A parsed list: the function's configuration, and the objects to rewrite.
pub struct ResourceList<'t> {
    document: Document<'t>,
}

/// The `data` of the function's configuration. Each key stands for the flag of `rewrite` with that name.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FunctionSettings {
    pub config: Option<PathBuf>,
    pub mirror: Option<String>,
    pub from: Option<PathBuf>,
    pub cluster_version: Option<String>,
    pub namespace: Option<String>,
}

impl<'t> ResourceList<'t> {
    pub fn parse(text: &'t Text) -> Result<ResourceList<'t>> {
        let mut loaded = yaml::load(&text.content);
        if let Some(problem) = loaded.error {
            bail!(problem.in_file(&text.input.name));
        }
        match loaded.documents.pop() {
            Some(document) if loaded.documents.is_empty() && document.root["kind"].text() == "ResourceList" => {
                if document.root.child("items").is_none() {
                    bail!(
                        Problem::new(1, "the ResourceList has no items; add them, or write `items: []`")
                            .in_file(&text.input.name)
                    );
                }
                Ok(ResourceList { document })
            }
            _ => {
                let cause =
                    "this is not one ResourceList, as kustomize sends; for manifests, use `mirrorgate rewrite -`";
                bail!(Problem::new(1, cause).in_file(&text.input.name))
            }
        }
    }

    pub fn settings(&self) -> Result<FunctionSettings> {
        let config = &self.document.root["functionConfig"];
        // Its line in the list is not its line in the user's file.
        let refused = |cause: String| anyhow!("the function's configuration {}: {cause}", name_of(config));
        if let Some((key, _)) = config.entries().iter().find(|(key, _)| !CONFIG_KEYS.contains(&key.as_ref())) {
            return Err(refused(format!("`{key}` is not read; put the settings under `data`")));
        }
        if !config["data"].is_map() && !config["data"].is_null() {
            return Err(refused("data is no map; write keys such as `mirror` below it".into()));
        }
        // kustomize would hand on an unquoted 4.20 as 4.2.
        let (version, mark, is_given) = self.document.locate("/functionConfig/data/clusterVersion");
        if is_given && mark.style == Style::Plain && version.scalar().parse::<f64>().is_ok() {
            return Err(refused("data.clusterVersion is a number; write it in quotes".into()));
        }
        let settings: Result<Option<_>, _> = serde_json::from_value(config["data"].to_value());
        Ok(settings.map_err(|cause| refused(format!("data: {cause}")))?.unwrap_or_default())
    }

    /// The item that holds the field at this pointer.
    pub fn item_around(&self, pointer: &str) -> Option<&Node<'t>> {
        let index = pointer.strip_prefix("/items/")?.split('/').next()?;
        Some(&self.document.root["items"][index])
    }
}

/// How a function's result names an item.
pub fn resource_ref(item: &Node<'_>) -> Value {
    let mut reference =
        json!({"apiVersion": item["apiVersion"].text(), "kind": item["kind"].text(), "name": name_of(item)});
    if !namespace_of(item).is_empty() {
        reference["namespace"] = namespace_of(item).into();
    }
    reference
}
