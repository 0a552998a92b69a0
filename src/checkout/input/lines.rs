//! The line on which a finding's reference stands.

use std::collections::HashMap;

use crate::engine::model::finding::Finding;
use crate::syntax::document::yaml::{Document, Style};

/// What stands around a reference, and what redaction puts into one.
const SEPARATORS: [char; 20] =
    [' ', '\t', '"', '\'', '`', ',', ';', '(', ')', '<', '>', '[', ']', '{', '}', '=', '@', '?', '#', '*'];

/// Finds the line of each finding in one file.
pub struct Lines<'t> {
    text: &'t str,
    /// For each block of text, by its offset: the first line of each word. One block can hold very many references.
    blocks: HashMap<usize, HashMap<&'t str, usize>>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Lines<'t> {
        Lines { text, blocks: HashMap::new() }
    }

    /// Inside a block of text, the line that holds the reference.
    pub fn find(&mut self, document: &Document<'_>, finding: &Finding) -> usize {
        let (_, mark, is_found) = document.locate(&finding.path);
        let is_block = is_found && mark.style == Style::BlockScalar && !mark.is_alias;
        let within = self.text.get(mark.bytes()).filter(|_| is_block).and_then(|block| {
            let word = words(&finding.from).max_by_key(|word| word.len())?;
            self.blocks.entry(mark.bytes().start).or_insert_with(|| first_lines(block)).get(word)
        });
        within.map_or_else(|| document.line_of(&finding.path), |lines| mark.line() + lines)
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATORS).filter(|word| !word.is_empty())
}

fn first_lines(block: &str) -> HashMap<&str, usize> {
    let mut lines = HashMap::new();
    for (index, line) in block.lines().enumerate() {
        for word in words(line) {
            lines.entry(word).or_insert(index);
        }
    }
    lines
}
