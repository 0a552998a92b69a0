//! Finds the few entries of `--accept` that may match a result, without asking each of them.

use std::collections::{BTreeMap, HashMap};

use aho_corasick::{AhoCorasick, BuildError};

/// Each entry is filed under the rarest piece of plain text in its patterns, which a matching value has to hold.
#[derive(Debug, Default)]
pub struct AcceptIndex {
    by_key: Vec<PiecesOfKey>,
    /// The entries that have no such piece.
    others: Vec<usize>,
}

#[derive(Debug)]
struct PiecesOfKey {
    key: &'static str,
    finder: AhoCorasick,
    /// The entries of each piece.
    entries: Vec<Vec<usize>>,
}

impl AcceptIndex {
    /// Takes the keys and patterns of each entry.
    pub fn new(entries: &[Vec<(&'static str, &str)>]) -> Result<AcceptIndex, BuildError> {
        let pieces_by_entry = entries.iter().map(|patterns| {
            Vec::from_iter(patterns.iter().flat_map(|(key, pattern)| pieces(pattern).map(move |piece| (*key, piece))))
        });
        let pieces_by_entry = Vec::from_iter(pieces_by_entry);
        let mut counts = HashMap::<_, usize>::new();
        for piece in pieces_by_entry.iter().flatten() {
            *counts.entry(piece).or_default() += 1;
        }
        let mut index = AcceptIndex::default();
        let mut filed = BTreeMap::<&str, BTreeMap<&str, Vec<usize>>>::new();
        for (entry, pieces) in pieces_by_entry.iter().enumerate() {
            match pieces.iter().min_by_key(|piece| counts[piece]) {
                Some((key, piece)) => filed.entry(key).or_default().entry(piece).or_default().push(entry),
                None => index.others.push(entry),
            }
        }
        for (key, pieces) in filed {
            let finder = AhoCorasick::new(pieces.keys())?;
            index.by_key.push(PiecesOfKey { key, finder, entries: pieces.into_values().collect() });
        }
        Ok(index)
    }

    /// In the order of the entries.
    pub fn candidates<'v>(&self, value_of: impl Fn(&str) -> &'v str) -> Vec<usize> {
        let mut found = self.others.clone();
        for pieces in &self.by_key {
            for piece in pieces.finder.find_overlapping_iter(value_of(pieces.key)) {
                found.extend(&pieces.entries[piece.pattern()]);
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Only those before any class, alternatives or escape. `**` can take a slash beside it along.
fn pieces(pattern: &str) -> impl Iterator<Item = &str> {
    let plain = pattern.split(['[', '{', '\\']).next().unwrap_or_default();
    plain.split(['*', '?']).map(|piece| piece.trim_matches('/')).filter(|piece| !piece.is_empty())
}

#[test]
fn every_pattern_that_matches_is_a_candidate() {
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    let config = Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let pattern = r"([ab/?*]|\*\*|/\*\*/|\[ab\]|\{a,b/\}|\\a){1,5}";
    let inputs = (pattern, proptest::collection::vec("[ab/]{0,4}", 40));
    let is_found = |(pattern, values): (String, Vec<String>)| {
        let index = AcceptIndex::new(&[vec![("name", "c")], vec![("name", &pattern)]]).unwrap();
        let matcher = globset::Glob::new(&pattern).unwrap().compile_matcher();
        for value in values.iter().filter(|value| matcher.is_match(value)) {
            proptest::prop_assert_eq!(index.candidates(|_| value), [1]);
        }
        Ok(())
    };
    TestRunner::new(config).run(&inputs, is_found).unwrap();
}
