//! The words of a script, or of a text in a format that is not known.

use super::field_context::FieldContext;
use super::key_meaning::is_upload_key;
use crate::engine::decide::keys::{is_image_key, is_push_key};
use crate::engine::model::finding::RefType;

const SEPARATORS: [char; 14] = [' ', '\t', '\r', '\n', '\\', '"', '\'', '`', ',', ';', '(', ')', '<', '>'];
const FETCHING_PROGRAMS: [&str; 4] = ["git ", "curl ", "wget ", "helm "];
const IMAGE_TOOLS: [&str; 7] = ["docker", "podman", "buildah", "skopeo", "crane", "oras", "helm"];

/// Calls `visit` with each word that could be fetched, and its place.
pub fn each_word<'t>(text: &'t str, context: FieldContext<'t>, visit: &mut dyn FnMut(&'t str, FieldContext<'t>)) {
    // In a list of images, each word is one.
    let parent_key = if is_image_key(context.key) { context.key } else { "" };
    for line in lines_that_run(text) {
        let is_command = context.is_command || FETCHING_PROGRAMS.iter().any(|program| line.contains(program));
        let runs_git = context.is_command && line.contains("git ");
        for words in commands_in(line) {
            let written = written_to(&words);
            let mut key = "";
            for (word, is_written) in words.into_iter().zip(written) {
                let (nearest_key, mut value) = assignment(word).unwrap_or((key, word));
                // As in `--images=web=IMAGE`.
                value = assignment(value).map_or(value, |(_, inner)| inner);
                key = word.trim_end_matches(':');
                if is_written || is_push_key(nearest_key) {
                    continue;
                }
                // The word before may be a reference itself, and in free text a short name proves too little.
                let is_key = !nearest_key.contains('/') && (nearest_key != "image" || value.contains(['.', '/']));
                let key = if is_key { nearest_key } else { "" };
                let holds = (runs_git && value.contains(':')).then_some(RefType::Git);
                let is_upload = context.is_upload || (key != "export" && is_upload_key(key));
                visit(value, FieldContext { key, parent_key, is_command, is_upload, holds, ..context });
            }
        }
    }
}

/// The words of each command of a script.
pub fn commands(script: &str) -> impl Iterator<Item = Vec<&str>> {
    lines_that_run(script).flat_map(commands_in)
}

fn lines_that_run(text: &str) -> impl Iterator<Item = &str> {
    joined_lines(text).map(str::trim).filter(|line| !line.starts_with('#') && !is_printed(line))
}

fn commands_in(line: &str) -> impl Iterator<Item = Vec<&str>> {
    let commands = line.split("&&").flat_map(|part| part.split("; ")).flat_map(|part| part.split("| "));
    commands.map(|command| words(command).collect())
}

/// The two sides of `key=value`.
fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(key, _)| !key.contains('/'))
}

/// For each word of one command: whether it names where something is pushed or copied to.
pub fn written_to(words: &[&str]) -> Vec<bool> {
    let position = |verbs: &[&str]| words.iter().position(|word| verbs.contains(word));
    let is_after = |verb: Option<usize>, index: usize| verb.is_some_and(|verb| verb < index);
    let tool = position(&IMAGE_TOOLS);
    let push = position(&["push"]).filter(|&verb| is_after(tool.or(position(&["git"])), verb));
    let build = position(&["build", "bud"]).filter(|&verb| is_after(tool, verb));
    let copy =
        position(&["cp", "copy", "sync", "rsync", "mv", "put"]).or(position(&["tag"]).filter(|_| tool.is_some()));
    let operands = (0..words.len()).filter(|&index| is_after(copy, index) && !words[index].starts_with('-'));
    let destination = operands.skip(1).last();
    let is_new_tag = |index: usize| {
        is_after(build, index) && (matches!(words[index - 1], "-t" | "--tag") || words[index].starts_with("--tag="))
    };
    let follows_push_flag =
        |index: usize| index > 0 && words[index - 1].starts_with("--") && is_push_key(words[index - 1]);
    (0..words.len())
        .map(|index| {
            is_after(push, index) || destination == Some(index) || is_new_tag(index) || follows_push_flag(index)
        })
        .collect()
}

/// A line that ends in a backslash goes on in the next.
fn joined_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split(move |c: char| {
        let is_end = c == '\n' && previous != '\\';
        previous = if c == '\r' { previous } else { c };
        is_end
    })
}

/// A message for whoever reads the log.
fn is_printed(line: &str) -> bool {
    (line.starts_with("echo ") || line.starts_with("printf ")) && !line.contains(['>', '|', '&', ';', '`', '(', '\n'])
}

/// A `{{ placeholder }}` stays in the URL that holds it.
fn words(command: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let mut is_in_url = false;
    let mut is_in_placeholder = false;
    let ends_word = move |c: char| {
        match (std::mem::replace(&mut previous, c), c) {
            ('/', '/') => is_in_url = true,
            ('{', '{') => is_in_placeholder = is_in_url,
            ('}', '}') => is_in_placeholder = false,
            _ => {}
        }
        let is_end = !is_in_placeholder && SEPARATORS.contains(&c);
        is_in_url &= !is_end;
        is_end
    };
    command.split(ends_word).filter(|word| !matches!(*word, "" | "-" | ":" | "="))
}
