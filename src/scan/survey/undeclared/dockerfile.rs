//! The images that an inline Dockerfile pulls.

use std::collections::{HashMap, HashSet};

use super::word::decide_image;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::object::group_of;
use crate::engine::resolve::images;
use crate::scan::survey::context::Survey;
use crate::syntax::document::{Field, Node};
use crate::syntax::reference::image::split_image;

/// No image's name is longer. Arguments that are made of each other could otherwise double in each line.
const MAX_VALUE_BYTES: usize = 512;

/// A Dockerfile, as its instructions with their continuation lines joined.
pub struct Dockerfile<'a> {
    field: &'a Field<'a>,
    /// Each with its keyword in upper case.
    instructions: Vec<(String, String)>,
}

/// What an OpenShift build changes in its Dockerfile.
#[derive(Default)]
pub struct BuildOverrides<'a> {
    arguments: HashMap<&'a str, Field<'a>>,
    /// Names that stand for one of the build's source images.
    aliases: HashSet<&'a str>,
    replaces_last_base: bool,
    follows_mirror_sets: bool,
}

/// The value of an `ARG`, and where that is written.
struct Argument<'a> {
    pointer: &'a str,
    written: &'a str,
    value: String,
}

impl<'a> BuildOverrides<'a> {
    pub fn of(build: &Field<'a>) -> BuildOverrides<'a> {
        let follows_mirror_sets = group_of(build.node) == "build.openshift.io";
        let spec = &build.node["spec"];
        if spec["strategy"].is_null() && spec["source"].is_null() {
            return BuildOverrides { follows_mirror_sets, ..BuildOverrides::default() };
        }
        let strategy = build.at("/spec/strategy/dockerStrategy");
        let arguments = strategy.get("buildArgs").items().map(|item| (item.node["name"].text(), item.get("value")));
        let images = build.node.at("/spec/source/images").items().iter();
        BuildOverrides {
            arguments: arguments.collect(),
            aliases: images.flat_map(|image| image["as"].strings()).collect(),
            follows_mirror_sets,
            replaces_last_base: matches!(strategy.node["from"], Node::Map(_)),
        }
    }
}

impl<'a> Dockerfile<'a> {
    /// `None` for a text with no `FROM`, such as a Dockerfile's path.
    pub fn read(field: &'a Field<'a>) -> Option<Dockerfile<'a>> {
        let directives = field.text().lines().map_while(|line| line.trim().strip_prefix('#'));
        let has_backtick =
            directives.map(|line| line.replace(' ', "")).any(|line| line.eq_ignore_ascii_case("escape=`"));
        let escape = if has_backtick { '`' } else { '\\' };
        let mut instructions = Vec::new();
        let mut pending = String::new();
        let mut lines = field.text().lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
        while let Some(line) = lines.next() {
            if let Some(start) = line.trim_end().strip_suffix(escape) {
                pending += start;
                continue;
            }
            let whole = std::mem::take(&mut pending) + line;
            let Some((keyword, rest)) = whole.trim().split_once(char::is_whitespace) else { continue };
            let mut text = rest.to_owned();
            for end in rest.split_whitespace().filter_map(here_document_end) {
                text.extend(lines.by_ref().take_while(|line| line.trim() != end).flat_map(|line| ["\n", line]));
            }
            instructions.push((keyword.to_ascii_uppercase(), text));
        }
        instructions.iter().any(|(keyword, _)| keyword == "FROM").then_some(Dockerfile { field, instructions })
    }

    /// The instructions that may fetch from a URL.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let commands =
            self.instructions.iter().filter(|(keyword, _)| matches!(&**keyword, "RUN" | "ADD" | "ARG" | "ENV"));
        commands.map(|(_, text)| text.as_str())
    }

    pub fn images(&self, survey: &Survey<'_>, overrides: &BuildOverrides<'_>) -> Vec<Finding> {
        let last_base = self.instructions.iter().rposition(|(keyword, _)| keyword == "FROM");
        let mut arguments = HashMap::new();
        let mut stages = HashSet::new();
        let mut findings = Vec::new();
        let mut has_begun = false;
        for (index, (keyword, text)) in self.instructions.iter().enumerate() {
            let words = text.split_whitespace();
            let (flags, operands): (Vec<&str>, Vec<&str>) = (
                words.clone().take_while(|word| word.starts_with("--")).collect(),
                words.skip_while(|word| word.starts_with("--")).collect(),
            );
            let pulled: Vec<&str> = match keyword.as_str() {
                // Only those before the first stage can be used in a FROM.
                "ARG" if !has_begun => {
                    for definition in operands.iter() {
                        self.define(definition, overrides, &mut arguments);
                    }
                    continue;
                }
                "FROM" if overrides.replaces_last_base && Some(index) == last_base => Vec::new(),
                "FROM" => operands.first().copied().into_iter().collect(),
                "COPY" | "RUN" => flags.into_iter().filter_map(source_of_flag).collect(),
                _ => continue,
            };
            for written in pulled.into_iter().map(unquoted) {
                let name = expanded(written, &arguments);
                let is_stage = stages.contains(&name.to_ascii_lowercase()) || name.parse::<usize>().is_ok();
                if !is_stage && name != "scratch" && !overrides.aliases.contains(name.as_str()) {
                    findings.push(self.finding(survey, overrides, written, name, &arguments));
                }
            }
            if keyword == "FROM" {
                has_begun = true;
                stages.extend(operands.get(2).map(|stage| stage.to_ascii_lowercase()));
            }
        }
        findings
    }

    fn define<'d>(
        &'d self,
        definition: &'d str,
        overrides: &'d BuildOverrides<'_>,
        known: &mut HashMap<&'d str, Argument<'d>>,
    ) {
        let (name, default) =
            definition.split_once('=').map_or((definition, None), |(name, default)| (name, Some(default)));
        let given = overrides.arguments.get(name).map(|field| (field.pointer.as_str(), field.text()));
        if let Some((pointer, written)) =
            given.or(default.map(|default| (self.field.pointer.as_str(), unquoted(default))))
        {
            known.insert(name, Argument { pointer, written, value: expanded(written, known) });
        }
    }

    /// An image that is one argument is changed where that is set.
    fn finding(
        &self,
        survey: &Survey<'_>,
        overrides: &BuildOverrides<'_>,
        written: &str,
        name: String,
        known: &HashMap<&str, Argument<'_>>,
    ) -> Finding {
        let argument = written.strip_prefix('$').and_then(|variable| known.get(variable.trim_matches(['{', '}'])));
        let argument = argument.filter(|argument| argument.written.len() <= MAX_VALUE_BYTES);
        let (pointer, written) =
            argument.map_or((self.field.pointer.as_str(), written), |set| (set.pointer, set.written));
        let mut verdict = if overrides.follows_mirror_sets {
            images::decide_with_mirror_sets(survey.snapshot, &name).left_alone(Code::OutsideImage)
        } else {
            decide_image(survey, &name)
        };
        let target = verdict.to.as_ref().or(verdict.node_pulls.first()).cloned();
        // A tag that is an argument stays one.
        let (written_name, written_suffix) = split_image(written);
        let (full_name, _) = split_image(&name);
        if expanded(written_name, known) == full_name {
            verdict = verdict.spelled(|to| [split_image(&to).0, written_suffix].concat());
        }
        let needs = if written == name { Needs::Reference } else { Needs::whole_image(name, target) };
        Finding { needs, ..Finding::new(pointer, RefType::Image, written, verdict) }
    }
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

/// For `<<EOF` or `<<-"EOF"`, the line that ends it.
fn here_document_end(word: &str) -> Option<&str> {
    let end = unquoted(word.strip_prefix("<<")?.trim_start_matches('-'));
    end.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(end)
}

/// The stage or image in `--from=x` or `--mount=type=bind,from=x`.
fn source_of_flag(flag: &str) -> Option<&str> {
    let mounted = || flag.strip_prefix("--mount=")?.split(',').find_map(|option| option.strip_prefix("from="));
    flag.strip_prefix("--from=").or_else(mounted)
}

/// Fills in `$NAME`, `${NAME}` and `${NAME:-default}`. The text stays as it is if one of them is not known.
fn expanded(text: &str, known: &HashMap<&str, Argument<'_>>) -> String {
    let mut parts = text.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    let filled = parts.try_fold(start, |done, part| {
        let (variable, rest) = match part.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len())),
        };
        let (name, default) =
            variable.split_once(":-").map_or((variable, None), |(name, default)| (name, Some(default)));
        let value = known.get(name).map(|argument| argument.value.as_str());
        let value = value.filter(|value| !value.is_empty()).or(default).or(value)?;
        (done.len() + value.len() <= MAX_VALUE_BYTES).then(|| done + value + rest)
    });
    filled.unwrap_or_else(|| text.into())
}
