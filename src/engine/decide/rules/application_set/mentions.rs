//! Everything in an ApplicationSet that may read a parameter. It errs on the side of too much.

use std::collections::{HashMap, HashSet};

use crate::engine::decide::subject::MAX_LEVELS;
use crate::syntax::document::Node;

/// What its placeholders, its selectors and its merges' keys name.
#[derive(Default)]
pub struct Mentions<'n> {
    counts_by_word: HashMap<&'n str, usize>,
    /// Such as `repo.url`. All the parameters together are "".
    paths: HashSet<&'n str>,
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

impl<'n> Mentions<'n> {
    pub fn of(spec: &'n Node<'_>) -> Mentions<'n> {
        let mut mentions = Mentions::default();
        mentions.add_all_below(spec);
        mentions
    }

    /// Whether the parameter is named more often than this, or is read with the map around it.
    pub fn has_more_than(&self, uses: usize, name: &str) -> bool {
        let last_word = name.rsplit('.').next().unwrap_or(name);
        let mut maps_around = name.match_indices('.').take(MAX_LEVELS).map(|(dot, _)| &name[..dot]).chain([""]);
        self.counts_by_word.get(last_word).is_some_and(|count| *count > uses)
            || maps_around.any(|map| self.paths.contains(map))
    }

    fn add_all_below(&mut self, node: &'n Node<'_>) {
        let keys = node.entries().iter().map(|(key, _)| &**key);
        for rest in keys.chain(node.as_str()).flat_map(|text| text.split("{{").skip(1)) {
            self.add(rest.split("}}").next().unwrap_or_default());
        }
        let selector = &node["selector"];
        let by_label = selector["matchLabels"].entries().iter().map(|(key, _)| &**key);
        let by_expression = selector["matchExpressions"].items().iter().map(|expression| expression["key"].text());
        for name in by_label.chain(by_expression).chain(node["mergeKeys"].strings()) {
            self.add(name);
        }
        for child in node.items().iter().chain(node.entries().iter().map(|(_, child)| child)) {
            self.add_all_below(child);
        }
    }

    fn add(&mut self, expression: &'n str) {
        for path in expression.split(|c| !is_in_word(c) && c != '.' && c != '$').filter(|path| !path.is_empty()) {
            let path = path.trim_start_matches(['$', '.']);
            self.paths.insert(path);
            for word in path.split('.') {
                *self.counts_by_word.entry(word.trim_matches('-')).or_default() += 1;
            }
        }
    }
}
