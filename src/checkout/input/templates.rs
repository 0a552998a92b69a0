//! From rendered objects back to the files that they were made from.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::lines::words;
use super::{CHART_FILE, Input};
use crate::engine::model::finding::Finding;
use crate::engine::model::object::name_of;
use crate::syntax::document::{Node, pointer_segments, yaml};
use crate::syntax::reference::image::split_image;

const SOURCE_LINE: &str = "# Source: ";
/// How far below the working folder a piped template's chart is looked for.
const MAX_SEARCH_DEPTH: usize = 6;
const MAX_SEARCHED_ENTRIES: usize = 50_000;

/// Helm's output in pieces, each with the template that its `# Source:` line names.
pub fn by_template(text: &str) -> Vec<(Option<&str>, &str)> {
    let mut starts = vec![0];
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_end() == "---" && offset > 0 {
            starts.push(offset);
        }
        offset += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let pieces = starts.iter().zip(ends).map(|(start, end)| &text[*start..end]);
    pieces
        .map(|piece| (piece.lines().take(2).find_map(|line| line.strip_prefix(SOURCE_LINE)).map(str::trim), piece))
        .collect()
}

/// The templates of text that Helm has piped in.
pub struct PipedTemplates<'t> {
    /// Each piece's first line, and its template.
    pieces: Vec<(usize, Option<&'t str>)>,
    /// The charts below the working folder, by name.
    charts: OnceCell<HashMap<String, Vec<PathBuf>>>,
}

impl<'t> PipedTemplates<'t> {
    /// `None` if Helm has not written it.
    pub fn of(text: &'t str) -> Option<PipedTemplates<'t>> {
        let mut line = 1;
        let numbered = |(template, piece): (Option<&'t str>, &str)| {
            let first = line;
            line += piece.matches('\n').count();
            let is_plain = |path: &&str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            (first, template.filter(|path| path.contains('/') && is_plain(path)))
        };
        let pieces = text.contains(SOURCE_LINE).then(|| by_template(text).into_iter().map(numbered).collect())?;
        Some(PipedTemplates { pieces, charts: OnceCell::new() })
    }

    /// The template of what stands on this line, as Helm names it.
    pub fn at(&self, line: usize) -> Option<&'t str> {
        self.pieces[..self.pieces.partition_point(|(first, _)| *first <= line)].last()?.1
    }

    /// `None` unless exactly one chart below the working folder has that name and that template.
    pub fn file_of(&self, template: &str) -> Option<PathBuf> {
        let (chart, inside) = template.split_once('/')?;
        let folders = self.charts.get_or_init(charts_here).get(chart)?;
        let mut files = folders.iter().map(|folder| folder.join(inside)).filter(|file| file.is_file());
        files.next().filter(|_| files.next().is_none())
    }
}

fn charts_here() -> HashMap<String, Vec<PathBuf>> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(".").max_depth(MAX_SEARCH_DEPTH).same_file_system(true).sort_by_file_name();
    let entries = entries.into_iter().filter_entry(is_visible).flatten().take(MAX_SEARCHED_ENTRIES);
    let mut charts = HashMap::<_, Vec<_>>::new();
    for entry in entries.filter(|entry| entry.file_name() == CHART_FILE && entry.file_type().is_file()) {
        let Ok(text) = Input::file(entry.path()).read() else { continue };
        let name = yaml::load(&text.content).documents.first().map(|chart| chart.root["name"].text().to_owned());
        let folder = entry.path().parent().and_then(|folder| folder.strip_prefix(".").ok());
        charts.entry(name.unwrap_or_default()).or_default().extend(folder.map(Path::to_owned));
    }
    charts
}

/// Finds the likeliest line of a template or a base. A render has no lines in common with those.
#[derive(Default)]
pub struct LineGuesser {
    /// For each file, the lines on which each word stands.
    files: HashMap<PathBuf, HashMap<String, Vec<usize>>>,
}

impl LineGuesser {
    /// That of its name, or of its kind.
    pub fn line_of_object(&mut self, file: &Path, object: &Node<'_>) -> usize {
        let words = self.words_of(file);
        [name_of(object), object["kind"].text()].iter().find_map(|word| words.get(*word)?.first().copied()).unwrap_or(1)
    }

    /// That of the reference, of the image without its tag, of the field's key, or else of the object.
    pub fn line_of_finding(&mut self, file: &Path, object: &Node<'_>, finding: &Finding) -> usize {
        let start = self.line_of_object(file, object);
        let reference = words(&finding.from).max_by_key(|word| word.len()).unwrap_or_default();
        let key = pointer_segments(&finding.path)
            .filter(|key| key.parse::<usize>().is_err())
            .last()
            .map_or(String::new(), |key| format!("{key}:"));
        let words = self.words_of(file);
        let lines = [reference, split_image(reference).0, &key].into_iter().find_map(|word| words.get(word));
        lines
            .and_then(|lines| lines.get(lines.partition_point(|line| *line < start)).or(lines.first()))
            .map_or(start, |line| *line)
    }

    fn words_of(&mut self, file: &Path) -> &HashMap<String, Vec<usize>> {
        self.files.entry(file.into()).or_insert_with(|| {
            let text = file.is_file().then(|| Input::file(file).read().ok()).flatten().map(|text| text.content);
            let mut lines = HashMap::<String, Vec<usize>>::new();
            for (number, line) in
                (1..).zip(text.unwrap_or_default().lines()).filter(|(_, line)| !line.trim_start().starts_with('#'))
            {
                for word in words(line) {
                    let name = Some(split_image(word).0).filter(|name| *name != word && !word.ends_with(':'));
                    for word in name.into_iter().chain([word]) {
                        lines.entry(word.into()).or_default().push(number);
                    }
                }
            }
            lines
        })
    }
}
