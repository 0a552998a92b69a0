//! Helm fetches or reads whatever a values.schema.json refers to, so such a schema is left out of a chart's copy.

use std::ops::ControlFlow;
use std::path::Path;

use serde_json::Value;

use crate::checkout::render::archive;
use crate::checkout::render::limits::Copied;
use crate::syntax::document::Lenient;

/// The drafts of JSON Schema that Helm has built in.
const DRAFTS: [&str; 6] = ["", "/draft-04", "/draft-06", "/draft-07", "/draft/2019-09", "/draft/2020-12"];
const MAX_PACKED_NESTING: usize = 8;

/// What Helm is given for one file of a chart. `None` to leave it out.
pub fn confined(path: &Path, content: Vec<u8>, copied: &mut Copied) -> Result<Option<Vec<u8>>, String> {
    confined_within(path, content, copied, 0)
}

fn confined_within(
    path: &Path,
    content: Vec<u8>,
    copied: &mut Copied,
    depth: usize,
) -> Result<Option<Vec<u8>>, String> {
    if path.ends_with("values.schema.json") {
        let text = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content);
        let is_harmless = serde_json::from_slice(text).is_ok_and(|schema| !refers_outside(&schema));
        return Ok(is_harmless.then_some(content));
    }
    if !path.to_string_lossy().ends_with(".tgz") || !path.iter().any(|name| name == "charts") {
        return Ok(Some(content));
    }
    if depth == MAX_PACKED_NESTING {
        return Err(format!("packed charts are nested over {MAX_PACKED_NESTING} deep; flatten them"));
    }
    // A subchart is packed again, so that Helm cannot find an entry in it that was not seen here.
    let mut files = Vec::new();
    archive::each_file(&content, copied, |path, content, copied| {
        files.extend(confined_within(path, content, copied, depth + 1)?.map(|content| (path.to_owned(), content)));
        Ok(ControlFlow::Continue(()))
    })?;
    archive::pack(&files).map(Some)
}

fn refers_outside(schema: &Value) -> bool {
    let is_outside = |(key, value): (&String, &Value)| match (key.as_str(), value.as_str()) {
        ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => !target.starts_with('#'),
        ("$schema", Some(url)) => !is_built_in(url),
        _ => refers_outside(value),
    };
    schema.entries().any(is_outside) || schema.items().iter().any(refers_outside)
}

fn is_built_in(url: &str) -> bool {
    let path = url.strip_prefix("http://json-schema.org").or(url.strip_prefix("https://json-schema.org"));
    path.and_then(|path| path.trim_end_matches('#').strip_suffix("/schema"))
        .is_some_and(|draft| DRAFTS.contains(&draft))
}
