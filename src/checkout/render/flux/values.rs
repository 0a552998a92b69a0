//! A HelmRelease's values, in the order of `ChartValuesFromReferences` in fluxcd/pkg.
//!
//! Flux takes files and single values in turn, while Helm takes all files first. So a single value that Flux would
//! overwrite is left out.

use serde_json::Value;

use crate::checkout::render::data;
use crate::checkout::render::helm::{Release, SetValue};
use crate::syntax::document::Lenient;

/// Adds one entry of `valuesFrom` at a time.
pub struct FluxValues<'v> {
    /// `spec.values`.
    inline: &'v Value,
    /// All the files so far, merged.
    of_files: Value,
    files: Vec<String>,
    singles: Vec<SingleValue>,
    has_seen_single: bool,
}

struct SingleValue {
    path: String,
    value: SetValue,
    /// Flux has written it into the inline values themselves, which it lays over all else in the end.
    is_final: bool,
}

impl<'v> FluxValues<'v> {
    pub fn new(inline: &'v Value) -> FluxValues<'v> {
        FluxValues { inline, of_files: Value::Null, files: Vec::new(), singles: Vec::new(), has_seen_single: false }
    }

    /// `text` is what the entry names.
    pub fn add(&mut self, entry: &Value, text: String) {
        let path = entry["targetPath"].text();
        if path.is_empty() {
            // Helm names the mistake in a file that does not parse.
            return self.add_file(&data::parse(&text, "").unwrap_or_default(), text);
        }
        // The first merge shares each map of the inline values that the files so far lack.
        let keys = keys_of(path);
        let is_shared = |depth: usize| {
            let [inline, of_files] =
                [self.inline, &self.of_files].map(|map| keys[..depth].iter().fold(map, |map, key| &map[key]));
            inline.is_array() || (inline.is_object() && !of_files.is_object())
        };
        let depths = 1..keys.len() + usize::from(path.contains('['));
        let is_final = !self.has_seen_single && depths.into_iter().any(is_shared);
        let value = if entry["literal"].is_true() { literal(&text) } else { setting(&text) };
        self.singles.push(SingleValue { path: path.into(), value, is_final });
        self.has_seen_single = true;
    }

    pub fn add_to(mut self, release: &mut Release) {
        if self.inline.is_object() {
            self.add_file(self.inline, self.inline.to_string());
        }
        release.values.append(&mut self.files);
        release.settings.extend(self.singles.into_iter().map(|single| (single.path, single.value)));
    }

    fn add_file(&mut self, values: &Value, text: String) {
        if values.is_object() {
            self.singles.retain(|single| single.is_final || !overwrites(values, &keys_of(&single.path)));
            data::merge(&mut self.of_files, values);
        }
        self.files.push(text);
    }
}

/// Those of a path as `--set` reads it, up to the first list, which is replaced as a whole.
fn keys_of(path: &str) -> Vec<String> {
    let before_list = path.split('[').next().unwrap_or_default().replace(r"\.", "\0");
    before_list.split('.').map(|key| key.replace('\0', ".")).collect()
}

fn overwrites(values: &Value, keys: &[String]) -> bool {
    match keys {
        [key, rest @ ..] if values.is_object() => values.get(key).is_some_and(|inner| overwrites(inner, rest)),
        _ => true,
    }
}

/// Quotes make it a string.
fn setting(text: &str) -> SetValue {
    let unquoted = ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote));
    unquoted.map_or(SetValue::Typed(text.into()), |text| SetValue::Text(text.into()))
}

fn literal(text: &str) -> SetValue {
    let escape = |text: String, special: char| text.replace(special, &format!("\\{special}"));
    SetValue::Text(r"\,[]{}".chars().fold(text.into(), escape))
}
