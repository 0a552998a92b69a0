//! Paths such as `spec.plugins[*].url`, and the walk that finds the fields that they name.

use super::declaration::FieldDeclaration;
use super::found::Match;
use crate::syntax::document::{Budget, Field, OverBudget};

/// For looking one key up, whether it is there or not.
const COST_OF_LOOKUP: usize = 64;
/// For each byte that `when` and `unless` may read.
const COST_OF_CONDITION: usize = 16;

/// One step of a path.
#[derive(Debug, Clone, PartialEq)]
pub enum Segment {
    Key(String),
    EachKey,
    EachItem,
}

/// The error completes "the path ...", with a remedy.
pub fn parse(path: &str) -> Result<Vec<Segment>, &'static str> {
    // JSONPath and kubectl start with these.
    let mut rest = path.trim().trim_start_matches('$');
    let mut segments = Vec::new();
    while !rest.is_empty() || segments.is_empty() {
        let (segment, after) = match rest.strip_prefix('[') {
            Some(inside) => bracketed(inside)?,
            None if rest.starts_with('.') || segments.is_empty() => dotted(rest.strip_prefix('.').unwrap_or(rest))?,
            None => return Err("goes on after a bracket without a dot; write it like spec.plugins[*].url"),
        };
        segments.push(segment);
        rest = after;
    }
    Ok(segments)
}

fn dotted(text: &str) -> Result<(Segment, &str), &'static str> {
    let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    match key {
        "" => Err("has an empty key; write it like spec.plugins[*].url"),
        "*" => Ok((Segment::EachKey, rest)),
        _ if key.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')) => Ok((Segment::Key(key.into()), rest)),
        _ => Err(r#"has a key with a special character; join keys by dots, and write such a key as ["a/b"]"#),
    }
}

/// Takes the text after the opening bracket.
fn bracketed(text: &str) -> Result<(Segment, &str), &'static str> {
    if let Some(rest) = text.strip_prefix("*]").or(text.strip_prefix(']')) {
        return Ok((Segment::EachItem, rest));
    }
    let quoted = |quote: char| text.strip_prefix(quote)?.split_once(&format!("{quote}]"));
    match quoted('"').or(quoted('\'')) {
        Some((key, rest)) if !key.is_empty() => Ok((Segment::Key(key.into()), rest)),
        _ => Err(r#"has a bracket with a position, a filter or no end; write [*] for each item, or ["a.b"] for a key"#),
    }
}

/// The keys up to the first `*`. Lists need no mention, since a `Shape` gives them the shape of their items.
pub fn fixed_keys(path: &[Segment]) -> Vec<&str> {
    let keys = path.iter().take_while(|segment| **segment != Segment::EachKey);
    keys.filter_map(|segment| if let Segment::Key(key) = segment { Some(key.as_str()) } else { None }).collect()
}

/// The declared fields of a kind, joined where their paths start alike, so that one walk finds them all in order.
#[derive(Debug, Clone, Default)]
pub struct FieldTree {
    /// The declarations whose path ends here. There are several if they differ in their prefix or conditions.
    here: Vec<FieldDeclaration>,
    below: Vec<(Segment, FieldTree)>,
}

impl FieldTree {
    pub fn insert(&mut self, path: &[Segment], field: FieldDeclaration) {
        let Some((first, rest)) = path.split_first() else { return self.here.push(field) };
        let subtree = match self.below.iter().position(|(segment, _)| segment == first) {
            Some(index) => &mut self.below[index],
            None => self.below.push_mut((first.clone(), FieldTree::default())),
        };
        subtree.1.insert(rest, field);
    }

    /// Adds the declared values below `parent`, which is part of `object`, to `matches`.
    pub fn walk<'k, 'o>(
        &'k self,
        object: &Field<'o>,
        parent: &Field<'o>,
        budget: &mut Budget,
        matches: &mut Vec<Match<'k, 'o>>,
    ) -> Result<(), OverBudget> {
        for (segment, subtree) in &self.below {
            budget.spend(COST_OF_LOOKUP)?;
            let mut visit = |value: Field<'o>| {
                budget.spend(COST_OF_LOOKUP + 2 * value.pointer.len())?;
                subtree.walk(object, &value, budget, matches)?;
                if let Some(declared) = subtree.here.first() {
                    budget.spend_on_values(1)?;
                    let first = Match { declared, value, parent: parent.clone(), object: object.clone() };
                    matches.extend(subtree.best_match(first, budget)?);
                }
                Ok(())
            };
            match segment {
                Segment::Key(key) if parent.node[key].is_null() => {}
                Segment::Key(key) => visit(parent.get(key))?,
                Segment::EachKey => parent.entries().try_for_each(|(_, value)| visit(value))?,
                Segment::EachItem => parent.items().try_for_each(visit)?,
            }
        }
        Ok(())
    }

    /// Of the declarations that count here: the first with the longest prefix that the value has, or else the first.
    fn best_match<'k, 'o>(
        &'k self,
        mut found: Match<'k, 'o>,
        budget: &mut Budget,
    ) -> Result<Option<Match<'k, 'o>>, OverBudget> {
        let text = found.value.text();
        let mut counting = Vec::new();
        for declared in &self.here {
            found.declared = declared;
            if declared.traits.is_conditional() {
                budget.spend(COST_OF_CONDITION * (COST_OF_LOOKUP + text.len() + found.value.pointer.len()))?;
            }
            if found.counts() {
                counting.push(declared);
            }
        }
        let prefix = |field: &'k FieldDeclaration| field.prefix.as_deref().unwrap_or_default();
        let fitting = counting.iter().copied().filter(|field| text.starts_with(prefix(field)));
        let best = fitting.rev().max_by_key(|field| prefix(field).len()).or(counting.first().copied());
        Ok(best.map(|declared| Match { declared, ..found }))
    }
}

#[test]
fn each_spelling_of_a_path_gives_the_same_segments() {
    let key = |name: &str| Segment::Key(name.into());
    for path in ["spec.a[*].*.b", " $.spec.a[].*['b'] ", r#".spec["a"][*].*.b"#] {
        assert_eq!(
            parse(path),
            Ok(vec![key("spec"), key("a"), Segment::EachItem, Segment::EachKey, key("b")]),
            "{path}"
        );
    }
    assert_eq!(parse(r#"data["a.b/c]"]"#), Ok(vec![key("data"), key("a.b/c]")]));
    for path in ["", ".", "spec.", "spec..a", "/spec/a", "a[0]", "a[*", "a[*]b", "a[?(@.b)]", "a[\"\"]", "a b", "a.**"]
    {
        assert!(parse(path).is_err(), "{path}");
    }
}
