//! `--accept`: the findings that a team has chosen to live with.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use globset::{Glob, GlobSet};
use time::{Date, Month};

use super::accept_index::AcceptIndex;
use super::row::{Acceptance, Origin, Row};
use super::summary::Entry;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::redact;
use crate::syntax::document::yaml::{self, Document, Problem};
use crate::syntax::document::{Field, Node};

const CONDITIONS: [&str; 6] = ["code", "kind", "namespace", "name", "file", "from"];
/// Longer than any value of a result. A pattern is compiled, at a cost that grows faster than its length.
const MAX_CONDITION_BYTES: usize = 10_000;
const MAX_BRACES: usize = 64;

/// The entries of one file.
#[derive(Debug, Default)]
pub struct Accepted {
    file: String,
    rules: Vec<AcceptRule>,
    index: AcceptIndex,
}

/// One entry of the file.
#[derive(Debug)]
struct AcceptRule {
    line: usize,
    conditions: Vec<AcceptCondition>,
    acceptance: Arc<Acceptance>,
    has_ended: bool,
    has_matched: bool,
}

#[derive(Debug)]
struct AcceptCondition {
    key: &'static str,
    written: String,
    /// `None` for a text that is no pattern, such as one with a `{{ placeholder }}`.
    pattern: Option<GlobSet>,
}

/// What an entry can ask of a result.
struct Matched<'m> {
    code: Code,
    lacks_only_render: bool,
    origin: &'m Origin,
    from: &'m str,
}

impl Matched<'_> {
    fn of(row: &Row) -> Matched<'_> {
        let finding = &row.finding;
        Matched {
            code: finding.verdict.code(),
            lacks_only_render: row.lacks_only_render(),
            origin: &row.origin,
            from: &finding.from,
        }
    }

    /// `key` is one of `CONDITIONS`.
    fn value(&self, key: &str) -> Option<&str> {
        match key {
            "code" => Some(self.code.name()),
            "kind" => Some(&self.origin.kind),
            "namespace" => Some(&self.origin.namespace),
            "name" => Some(&self.origin.name),
            "file" => self.origin.file.as_deref().map(without_dot),
            _ => Some(self.from),
        }
    }
}

impl Accepted {
    pub fn read(file: &str, text: &str, today: Date) -> Result<Accepted> {
        let loaded = yaml::load(text);
        if let Some(problem) = loaded.error {
            bail!(problem.in_file(file));
        }
        if let Some(duplicate) = loaded.warnings.first() {
            let cause = "this entry has a key twice; start each entry with a dash";
            bail!(Problem::new(duplicate.line, cause).in_file(file));
        }
        let mut rules = Vec::new();
        for document in &loaded.documents {
            if !matches!(document.root, Node::List(_) | Node::Null) {
                let cause = "this is no list; write entries such as `- {code: download, reason: ...}`";
                bail!(Problem::new(document.mark.line(), cause).in_file(file));
            }
            for item in Field::root(&document.root).items() {
                rules.push(AcceptRule::read(document, &item, today).map_err(|problem| anyhow!(problem.in_file(file)))?);
            }
        }
        let index = AcceptIndex::new(&Vec::from_iter(rules.iter().map(AcceptRule::patterns)))?;
        Ok(Accepted { file: file.into(), rules, index })
    }

    /// Marks each row as it goes by, and ends with a warning for each entry that has accepted nothing.
    pub fn applied_to(
        mut self,
        entries: impl Iterator<Item = Entry>,
        fail_on: Vec<Outcome>,
    ) -> impl Iterator<Item = Entry> {
        let mut entries = entries.fuse();
        let mut warnings = None;
        std::iter::from_fn(move || match entries.next() {
            Some(entry) => Some(self.judge(entry, &fail_on)),
            None => warnings.get_or_insert_with(|| self.idle_entries().into_iter()).next().map(Entry::Warning),
        })
    }

    fn judge(&mut self, mut entry: Entry, fail_on: &[Outcome]) -> Entry {
        match &mut entry {
            Entry::Row(row) => row.accepted = self.for_row(row, row.needs_attention(fail_on)),
            // A kind that was not listed counts as one `not-rendered` result of that kind, with no name.
            Entry::Forbidden { kind, message } => {
                let origin = Origin { kind: kind.as_str().into(), ..Origin::default() };
                let result = Matched { code: Code::NotRendered, lacks_only_render: true, origin: &origin, from: "" };
                if let Some(acceptance) = self.acceptance_of(&result, true) {
                    return Entry::NotListed(format!("{message}; {}", acceptance.sentence()));
                }
            }
            _ => {}
        }
        entry
    }

    /// That of the first entry that matches the row and has not ended. Once a reference needs no more attention, its
    /// entry has done its work.
    pub fn for_row(&mut self, row: &Row, needs_attention: bool) -> Option<Arc<Acceptance>> {
        self.acceptance_of(&Matched::of(row), needs_attention)
    }

    /// Whether an entry spells out this very reference, and names no code. That accepts going without it.
    pub fn gives_up(&self, row: &Row) -> bool {
        let result = Matched::of(row);
        self.candidates(&result).into_iter().map(|at| &self.rules[at]).filter(|rule| !rule.has_ended).any(|rule| {
            rule.conditions.iter().any(|condition| condition.key == "from" && condition.written == result.from)
                && rule.conditions.iter().all(|condition| condition.key != "code" && condition.holds_for(&result))
        })
    }

    fn candidates(&self, result: &Matched<'_>) -> Vec<usize> {
        self.index.candidates(|key| result.value(key).unwrap_or_default())
    }

    fn acceptance_of(&mut self, result: &Matched<'_>, needs_attention: bool) -> Option<Arc<Acceptance>> {
        let mut first = None;
        for position in self.candidates(result) {
            let rule = &mut self.rules[position];
            if rule.conditions.iter().all(|condition| condition.holds_for(result)) {
                rule.has_matched |= needs_attention;
                if !rule.has_ended && first.is_none() {
                    first = Some(rule.acceptance.clone());
                }
            }
        }
        first
    }

    /// A warning for each entry that has accepted nothing so far.
    pub fn idle_entries(&self) -> Vec<String> {
        let warning = |rule: &AcceptRule| {
            let cause = match &rule.acceptance.until {
                _ if !rule.has_matched => "this entry matches nothing that needs it; remove it, or correct it".into(),
                Some(day) if rule.has_ended => format!("this entry ended on {day}; fix what it matches, or extend it"),
                _ => return None,
            };
            Some(Problem::new(rule.line, cause).in_file(&self.file))
        };
        self.rules.iter().filter_map(warning).collect()
    }
}

impl AcceptRule {
    /// Those by which it can be found. A result can have two codes, so that is none of them.
    fn patterns(&self) -> Vec<(&'static str, &str)> {
        self.conditions.iter().filter(|it| it.key != "code").map(|it| (it.key, it.written.as_str())).collect()
    }

    fn read(document: &Document<'_>, item: &Field<'_>, today: Date) -> Result<AcceptRule, Problem> {
        let refusal = |field: &Field<'_>, cause: &str| Problem::new(document.line_of(&field.pointer), cause);
        let mut conditions = Vec::new();
        let mut last_day = None;
        for (key, field) in item.entries() {
            let text = field.node.scalar();
            if text.trim().is_empty() && field.node.as_str().is_none_or(|_| key != "namespace") {
                return Err(refusal(&field, &format!("{} is no text; write one value, in quotes", redact(key))));
            }
            if let Some(key) = CONDITIONS.into_iter().find(|known| *known == key) {
                let condition = AcceptCondition::new(key, text.trim()).ok_or_else(|| {
                    refusal(&field, &format!("{key} is too long or too intricate a pattern; shorten it"))
                })?;
                if key == "code" && !Code::ALL.iter().any(|code| condition.matches(code.name())) {
                    return Err(refusal(
                        &field,
                        "no finding has this code; copy the one that a result shows in brackets",
                    ));
                }
                conditions.push(condition);
            } else if key == "until" {
                last_day = Some(day(text.trim()).ok_or(refusal(&field, "until is no date; write it like 2027-03-31"))?);
            } else if key != "reason" {
                let known = CONDITIONS.join(", ");
                return Err(refusal(&field, &format!("unknown key `{}`; write {known}, reason or until", redact(key))));
            }
        }
        let reason = item.node["reason"].scalar().trim().to_owned();
        if reason.is_empty() {
            return Err(refusal(item, "this entry has no reason; add `reason:`, and say why it is accepted"));
        }
        if conditions.is_empty() {
            return Err(refusal(item, &format!("this entry would accept all; add one of {}", CONDITIONS.join(", "))));
        }
        Ok(AcceptRule {
            line: document.line_of(&item.pointer),
            conditions,
            acceptance: Acceptance { reason, until: last_day.map(|day| day.to_string()) }.into(),
            has_ended: last_day.is_some_and(|day| day < today),
            has_matched: false,
        })
    }
}

impl AcceptCondition {
    /// `None` if it is too much to compile.
    fn new(key: &'static str, text: &str) -> Option<AcceptCondition> {
        if text.len() > MAX_CONDITION_BYTES || text.matches('{').count() > MAX_BRACES {
            return None;
        }
        let written = if key == "file" { without_dot(text) } else { text };
        let glob = Glob::new(written).ok().filter(|_| written.contains(['*', '?', '[', '{', '\\']));
        let pattern = glob.map(|glob| GlobSet::new([glob])).transpose().ok()?;
        Some(AcceptCondition { key, written: written.into(), pattern })
    }

    fn matches(&self, value: &str) -> bool {
        self.written == value || self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(value))
    }

    fn holds_for(&self, result: &Matched<'_>) -> bool {
        let is_as_not_rendered =
            self.key == "code" && result.lacks_only_render && self.matches(Code::NotRendered.name());
        is_as_not_rendered || result.value(self.key).is_some_and(|value| self.matches(value))
    }
}

/// `check .` and `check apps` name the same file.
fn without_dot(path: &str) -> &str {
    path.trim_start_matches("./")
}

fn day(text: &str) -> Option<Date> {
    let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else { return None };
    let month = Month::try_from(month.parse::<u8>().ok()?).ok()?;
    Date::from_calendar_date(year.parse().ok().filter(|_| year.len() == 4)?, month, day.parse().ok()?).ok()
}

#[test]
fn an_entry_counts_on_its_last_day() {
    let has_ended = |today: &str| {
        let text = "- {code: download, reason: r, until: 2027-03-31}";
        Accepted::read("a", text, day(today).unwrap()).unwrap().rules[0].has_ended
    };
    assert_eq!([has_ended("2027-03-31"), has_ended("2027-04-01")], [false, true]);
}
