//! `mirrorgate function`, which is `rewrite` as a kustomize function.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use super::options::RewriteOptions;
use super::result::{Label, Remark};
use super::rewriter::rewrite;
use crate::checkout::input::{Batch, FunctionSettings, ResourceList, find, resource_ref};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::global_flags::{self, GlobalFlags};
use crate::commands::shared::output::{complain, print};
use crate::engine::model::object::qualified_name;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::fingerprint::Fingerprinter;
use crate::syntax::document::splice::{as_json, splice};
use crate::syntax::document::text::{counted, redact_words};
use crate::syntax::document::yaml::{self, Mark, Style};
use crate::syntax::document::{Edit, Node};

pub fn run(global: &GlobalFlags) -> Result<Exit> {
    let mut batch = Batch::of(find(&["-".into()]));
    let input = batch.texts.first().with_context(|| batch.errors.join("; "))?;
    let global = with_settings(global, ResourceList::parse(input)?.settings()?)?;
    let (config, mut facts) = global.settings(false)?;
    batch.notice_own_texts(|_| true, &mut facts);
    let options = RewriteOptions {
        paths: &[],
        namespace: global.namespace.as_deref(),
        edits_recipes: false,
        writes_uncovered: false,
        // A kustomization may have no objects, and the list itself has been seen.
        allows_empty: true,
        bounds: None,
        upgrade: None,
        // The items are rendered already.
        rendering: None,
    };
    let mut rewritten = rewrite(&Snapshot::new(config, facts), &batch, &[], options)?;
    if rewritten.uncovered > 0 {
        let count = counted(rewritten.uncovered, "reference");
        rewritten.say(Label::Warning, format!("{count} uncovered; `mirrorgate check` of the output lists them"));
    }
    let file = rewritten.files.first().context("the ResourceList could not be read")?;
    let mut results = Vec::new();
    if !rewritten.remarks.is_empty() {
        let list = ResourceList::parse(file.old)?;
        results.extend(rewritten.remarks.iter().map(|remark| as_json(&report(&list, remark))));
    }
    print(false, |out| write_with_results(&file.new, &results, out))?;
    Ok(Exit::from_problems(rewritten.count(Label::Error) > 0, rewritten.has_failure()))
}

/// Flags and their variables beat the function's configuration.
fn with_settings(global: &GlobalFlags, settings: FunctionSettings) -> Result<GlobalFlags> {
    let refused = |key: &str, cause: &str| anyhow!("the function's configuration: data.{key}: {cause}");
    let version = settings.cluster_version.as_deref().map(global_flags::version).transpose();
    let namespace = settings.namespace.as_deref().map(global_flags::namespace).transpose();
    let mut global = global.clone();
    global.config = global.config.or(settings.config);
    global.mirror = global.mirror.or(settings.mirror);
    global.cluster_version = global.cluster_version.or(version.map_err(|cause| refused("clusterVersion", cause))?);
    global.namespace = global.namespace.or(namespace.map_err(|cause| refused("namespace", cause))?);
    if global.from.is_empty() {
        global.from.extend(settings.from);
    }
    Ok(global)
}

/// Also says it on standard error, since kustomize shows no results.
fn report(list: &ResourceList<'_>, remark: &Remark) -> Value {
    let severity = match remark.label {
        Label::Left | Label::Denied | Label::Error => "error",
        Label::Warning => "warning",
        Label::Kept | Label::Upstream => "info",
    };
    let mut result = json!({"message": redact_words(&remark.text), "severity": severity});
    let mut about = String::new();
    // Nobody sees the list itself, so its lines would tell a user nothing.
    if let Some(item) = remark.pointer.as_ref().and_then(|pointer| list.item_around(pointer)) {
        result["resourceRef"] = resource_ref(item);
        about = format!("{} {}: ", item["kind"].text(), qualified_name(item));
    }
    complain(remark.label.name(), &(about + &remark.text));
    result
}

/// Keeps the items' comments and spelling, as a function has to. Each result is JSON.
fn write_with_results(list: &str, results: &[String], out: &mut dyn Write) -> io::Result<()> {
    let Some((first, others)) = results.split_first() else { return out.write_all(list.as_bytes()) };
    let Some(place) = place_for_results(list, first) else {
        complain("warning", "the messages above are not among the list's results; send a list that has none yet");
        return out.write_all(list.as_bytes());
    };
    write!(out, "{}{}{first}", &place.list[..place.at], place.lead)?;
    for result in others {
        write!(out, "{}{result}", place.separator)?;
    }
    write!(out, "{}", &place.list[place.at..])
}

/// Where and how results are added to a list's text.
struct ResultsPlace<'l> {
    /// With the key `results`.
    list: Cow<'l, str>,
    at: usize,
    /// Stands before the first result.
    lead: String,
    separator: String,
}

/// `None` if the text would not read as it should. Each result is written in the same way, so one is tried for all.
fn place_for_results<'l>(list: &'l str, first: &str) -> Option<ResultsPlace<'l>> {
    let printer = Fingerprinter::default();
    let document = yaml::Stream::new(list).next()?;
    if !matches!(document.root["results"], Node::List(_)) {
        let spliced = splice(list, [document], &[vec![Edit::add("/results", json!([]))]]);
        let change = spliced.changes.first().filter(|_| spliced.left.is_empty())?;
        let at = change.bytes.start + change.text.rfind(']')?;
        return Some(ResultsPlace { list: spliced.text.into(), at, lead: String::new(), separator: ",".into() });
    }
    // An earlier function of the pipeline has left some.
    let (earlier, mark, _) = document.locate("/results");
    let start = mark.bytes().start;
    let next_key = document.mark.children.iter().filter_map(Mark::key).find(|key| key.offset > start);
    let end = next_key.map_or(list.len(), |key| key.offset);
    let (at, separator) = if mark.style == Style::Flow {
        (list[..end].rfind(']')?, ", ".to_owned())
    } else {
        let line = list[list[..start].rfind('\n')? + 1..].lines().next()?;
        (list[..end].trim_end().len(), format!("\n{}- ", &line[..line.find('-')?]))
    };
    let lead = if earlier.items().is_empty() { String::new() } else { separator.clone() };
    let edit = Edit::add("/results/-", serde_json::from_str::<Value>(first).ok()?);
    let expected = printer.of(&document.root) + printer.change_by(&document.root, [&edit].into_iter());
    drop(document);
    let tried = [&list[..at], &lead, first, &list[at..]].concat();
    let is_right = printer.of(&yaml::Stream::new(&tried).next()?.root) == expected;
    is_right.then(|| ResultsPlace { list: list.into(), at, lead, separator })
}
