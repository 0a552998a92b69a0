//! Objects as the text that `oc apply` reads.

use anyhow::Result;
use serde_json::Value;

/// One document for each object.
pub fn to_yaml_documents(objects: &[Value]) -> Result<String> {
    objects.iter().map(|object| Ok(format!("---\n{}", serde_saphyr::to_string(object)?))).collect()
}
