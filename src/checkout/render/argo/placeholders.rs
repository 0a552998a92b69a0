//! An ApplicationSet's two template syntaxes.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::checkout::render::helm::{Helm, MissingKey};
use crate::checkout::render::limits::check_size;
use crate::syntax::document::Lenient;

/// The syntax in which one ApplicationSet writes its placeholders.
#[derive(Clone, Copy)]
pub struct Syntax<'s> {
    pub helm: &'s Helm<'s>,
    /// Otherwise parameters are flat, and `{{name}}` is replaced by one.
    pub is_go: bool,
    pub missing_key: MissingKey,
}

impl Syntax<'_> {
    /// A copy of the value for each set of parameters, with every key and string filled in.
    pub fn fill(self, value: &Value, parameters: &[Value]) -> Result<Vec<Value>, String> {
        check_size(value.to_string().len().saturating_mul(parameters.len()), "what its template becomes")?;
        let mut templates = BTreeSet::new();
        collect_templates(value, &mut templates);
        let templates = Vec::from_iter(templates);
        let filled = if self.is_go {
            self.helm.fill(&templates, parameters, self.missing_key)?
        } else {
            fill_flat(&templates, parameters)?
        };
        let mut size = 0;
        let copies = filled.iter().map(|texts| replaced(value, texts, &mut size));
        copies.collect()
    }

    pub fn fill_once(self, value: &Value, parameters: &Value) -> Result<Value, String> {
        Ok(self.fill(value, std::slice::from_ref(parameters))?.pop().unwrap_or_default())
    }
}

fn collect_templates<'v>(value: &'v Value, templates: &mut BTreeSet<&'v str>) {
    let texts = value.as_str().into_iter().chain(value.entries().map(|(key, _)| key.as_str()));
    templates.extend(texts.filter(|text| text.contains("{{")));
    for child in value.items().iter().chain(value.entries().map(|(_, child)| child)) {
        collect_templates(child, templates);
    }
}

/// `size` adds up the texts that have been put in.
fn replaced(value: &Value, texts: &HashMap<String, String>, size: &mut usize) -> Result<Value, String> {
    let text_for = |text: &String, size: &mut usize| {
        let text = texts.get(text).unwrap_or(text);
        *size += text.len();
        check_size(*size, "what its template becomes").map(|()| text.clone())
    };
    Ok(match value {
        Value::String(text) => text_for(text, size)?.into(),
        Value::Array(items) => items.iter().map(|item| replaced(item, texts, size)).collect::<Result<_, _>>()?,
        Value::Object(map) => {
            let entries = map.iter().map(|(key, child)| Ok((text_for(key, size)?, replaced(child, texts, size)?)));
            Value::Object(entries.collect::<Result<_, String>>()?)
        }
        other => other.clone(),
    })
}

/// A name that is no parameter stays as it is.
fn fill_flat(templates: &[&str], parameters: &[Value]) -> Result<Vec<HashMap<String, String>>, String> {
    let mut size = 0;
    let mut fill = |template: &str, parameters: &Value| {
        let mut filled = String::new();
        for piece in template.split_inclusive("}}") {
            let tag = piece.strip_suffix("}}").and_then(|piece| piece.rsplit_once("{{"));
            let known = tag.and_then(|(before, name)| Some([before, parameters[name.trim()].as_str()?]));
            let texts = known.unwrap_or([piece, ""]);
            size += texts[0].len() + texts[1].len();
            check_size(size, "what its template becomes")?;
            filled.extend(texts);
        }
        Ok((template.to_owned(), filled))
    };
    parameters.iter().map(|parameters| templates.iter().map(|template| fill(template, parameters)).collect()).collect()
}
