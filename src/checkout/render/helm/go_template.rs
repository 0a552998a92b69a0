//! Go templates outside a chart, as ApplicationSets and patterns have them. Helm has Go's engine and Sprig, so it
//! fills them in.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::template::Helm;
use crate::checkout::render::data;
use crate::checkout::render::limits::check_size;
use crate::syntax::document::Lenient;

/// What Go prints for a key that is missing.
const NO_VALUE: &str = "<no value>";

/// What a template makes of a key that a map lacks: Go's option `missingkey`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MissingKey {
    /// Go's default. It has no value, and nor has any key below it.
    Invalid,
    /// Helm's setting. It is empty, and a key below it is an error.
    Zero,
    Error,
}

impl MissingKey {
    /// From an ApplicationSet's `goTemplateOptions`.
    pub fn of_options(options: &[Value]) -> MissingKey {
        match options.iter().rev().find_map(|option| option.text().strip_prefix("missingkey=")) {
            Some("error") => MissingKey::Error,
            Some("zero") => MissingKey::Zero,
            _ => MissingKey::Invalid,
        }
    }

    /// Helm's setting cannot be changed, so each chain of keys in an action is spelled to behave as under this one.
    fn respell(self, action: &str) -> String {
        let respell_chain = |found: &Captures<'_>| {
            let Some(chain) = found.name("chain").filter(|_| self != MissingKey::Zero) else {
                return found[0].to_owned();
            };
            let start = found.name("variable").map_or(".", |variable| variable.as_str());
            let keys = chain.as_str().split('.').skip(1);
            keys.fold(start.to_owned(), |map, key| match self {
                MissingKey::Error => format!(r#"(index (values (pick {map} "{key}")) 0)"#),
                _ => format!("({map}).{key}"),
            })
        };
        KEY_CHAIN.replace_all(action, respell_chain).into_owned()
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{\s*\$?((?:\.[A-Za-z_]\w*)+)\s*\}\}"));
static ACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\{\{.*?\}\}"));
/// A string or a name, which stay as they are, or a call of one of Argo CD's own functions.
static ARGO_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""(?:[^"\\]|\\.)*"|`[^`]*`|[.$]\w+|\b(normalize|slugify)\b(?:\s+(\d{1,3})\b)?(?:\s+(true|false)\b)?"#)
});

/// A string, or keys after a name or a bracket, which stay as they are. Or keys after a variable or nothing.
static KEY_CHAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""(?:[^"\\]|\\.)*"|`[^`]*`|(?<variable>\$\w*)?(?<chain>(?:\.[A-Za-z_]\w*)+)|(?:\w+|\))(?:\.\w+)+"#)
});
/// Helm's error for a missing key, as `MissingKey::Error` spells it.
static LACKING_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"at <index \(values \(pick .* "(\w+)"\)\) 0>.*out of range"#));

/// The start of Helm's error, which names places in the chart that is made here.
static OWN_PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^helm failed: .*(?:(?<at>at <)|templates/all.yaml[:\d]*\): )"));

/// Argo CD's `normalize` and `slugify`, which Helm lacks.
const NORMALIZE: &str = r#"{{- regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." -}}"#;
const SLUGIFY: &str = r#"{{- $slug := regexReplaceAll "[^a-z0-9]+" (lower .) "-" | trimAll "-" -}}
{{- $start := trunc (add1 LENGTH | int) $slug -}}
{{- if and KEEPS_WORDS (gt (len $slug) LENGTH) (contains "-" $start) -}}
{{- regexReplaceAll "-[^-]*$" $start "" -}}
{{- else -}}{{- trunc LENGTH $slug | trimAll "-" -}}{{- end -}}"#;

impl Helm<'_> {
    /// For each context, what each template becomes.
    pub fn fill(
        &self,
        templates: &[&str],
        contexts: &[Value],
        missing_key: MissingKey,
    ) -> Result<Vec<HashMap<String, String>>, String> {
        let mut size = 0;
        let mut fill_all = |context| {
            let fill_one = |template: &&str| Some((template.to_string(), with_fields(template, context, &mut size)?));
            templates.iter().map(fill_one).collect::<Option<HashMap<_, _>>>()
        };
        // Most templates only name fields, and need no program.
        if let Some(filled) = contexts.iter().map(&mut fill_all).collect() {
            return Ok(filled);
        }
        check_size(size, "what its templates become")?;
        let printed = self.render_own_chart(chart_template(templates, missing_key), Value::from(contexts).to_string());
        let printed = printed.map_err(|cause| match LACKING_KEY.captures(&cause) {
            Some(lacking) => lacks_key(&lacking[1]),
            None => OWN_PLACE.replace(&cause, "a Go template fails: $at").into_owned(),
        })?;
        let printed = data::parse(&printed, "helm's output")?;
        let decoded = |text: &Value| String::from_utf8(STANDARD.decode(text.text()).ok()?).ok();
        let by_template = |texts: &Value| {
            let texts = texts.items().iter().map(decoded).collect::<Option<Vec<_>>>()?;
            (texts.len() == templates.len()).then(|| templates.iter().map(|it| it.to_string()).zip(texts).collect())
        };
        let filled: Option<Vec<_>> = printed["filled"].items().iter().map(by_template).collect();
        let filled = filled.filter(|filled| filled.len() == contexts.len());
        let filled: Vec<HashMap<String, String>> = filled.ok_or("a template has an `end` too many; remove it")?;
        match filled.iter().flatten().find(|(_, text)| missing_key == MissingKey::Error && text.contains(NO_VALUE)) {
            Some((template, _)) => Err(lacks_key(template.trim())),
            None => Ok(filled),
        }
    }
}

fn lacks_key(needed: &str) -> String {
    format!("a generator lacks a key that `{needed}` needs; add it")
}

/// `None` if the template does more than name fields that hold strings, or if `size` passes the limit.
fn with_fields(template: &str, context: &Value, size: &mut usize) -> Option<String> {
    let mut filled = String::new();
    let mut end = 0;
    let as_text = |text| Some(text).filter(|text: &&str| !text.contains("{{"));
    for field in FIELD.captures_iter(template) {
        let value = field[1].split('.').skip(1).fold(context, |value, key| &value[key]).as_str()?;
        let whole = field.get(0)?;
        *size += value.len();
        check_size(*size, "").ok()?;
        filled.extend([as_text(&template[end..whole.start()])?, value]);
        end = whole.end();
    }
    *size += template.len();
    check_size(*size, "").ok()?;
    Some(filled + as_text(&template[end..])?)
}

/// Prints a list for each context, with each template's text in Base64.
fn chart_template(templates: &[&str], missing_key: MissingKey) -> String {
    let mut definitions = BTreeMap::new();
    let mut calls = String::new();
    for (index, template) in templates.iter().enumerate() {
        let body = ACTION.replace_all(template, |action: &Captures<'_>| {
            with_helpers(&missing_key.respell(&action[0]), &mut definitions)
        });
        definitions.insert(format!("template-{index}"), body.into_owned());
        calls += &format!(r#"{{{{ include "template-{index}" . | b64enc | quote }}}},"#);
    }
    let definitions =
        definitions.iter().map(|(name, body)| format!("{{{{ define \"{name}\" }}}}{body}{{{{ end }}}}\n"));
    let each_context = r#"{{ range .Files.Get "data.json" | mustFromJson }}"#;
    format!("{}filled:\n{each_context}\n- [{calls}]\n{{{{ end }}}}", definitions.collect::<String>())
}

/// Turns calls of Argo CD's own functions into calls of named templates, and adds those to `definitions`.
fn with_helpers(action: &str, definitions: &mut BTreeMap<String, String>) -> String {
    let replace = |call: &Captures<'_>| {
        let setting = |group: usize, default| call.get(group).map_or(default, |found| found.as_str().to_owned());
        let length = setting(2, "50".into());
        let keeps_words = setting(3, "true".into());
        let (name, body) = match call.get(1).map(|name| name.as_str()) {
            None => return call[0].to_owned(),
            Some("normalize") => ("normalize".into(), NORMALIZE.into()),
            Some(_) => (
                format!("slugify-{length}-{keeps_words}"),
                SLUGIFY.replace("LENGTH", &length).replace("KEEPS_WORDS", &keeps_words),
            ),
        };
        let call = format!("include \"{name}\"");
        definitions.insert(name, body);
        call
    };
    ARGO_FUNCTION.replace_all(action, replace).into_owned()
}
