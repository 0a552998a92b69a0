//! Puts a result's `to` in the place of its `from`: as a whole value, as a word of a text, or in YAML inside a string.

use std::collections::{BTreeMap, HashMap};

use crate::checkout::kustomize::Remote;
use crate::engine::model::finding::Finding;
use crate::syntax::document::Edit;
use crate::syntax::document::splice::splice;
use crate::syntax::document::text::redact;
use crate::syntax::document::yaml::{self, Document};

const SEPARATORS: [char; 16] = [' ', '\t', '\r', '\n', '\\', '"', '\'', '`', ',', ';', '(', ')', '<', '>', '=', '!'];
const NOT_FOUND: &str = "it is not written there in one piece; edit it by hand";
const DISPUTED: &str = "it is a part of images that need different values; give each its own";
const AMBIGUOUS: &str = "this word stands there more than once, and may not always be the image; edit it by hand";

/// One `to` that is to take the place of its `from`.
#[derive(Debug, Clone)]
pub struct HandEdit {
    /// Names it in a failure.
    id: usize,
    /// A JSON pointer, and after a `#` one into the YAML in that string.
    location: String,
    /// With its credentials masked.
    from: String,
    to: String,
}

type Failures = Vec<(usize, &'static str)>;

impl HandEdit {
    pub fn of(id: usize, finding: &Finding, to: String) -> HandEdit {
        HandEdit { id, location: finding.location().into(), from: finding.from.trim().into(), to }
    }
}

/// Adds their edits to `edits`. One that is there already for the same string is built on.
pub fn add(document: &Document<'_>, by_hand: Vec<HandEdit>, edits: &mut Vec<Edit>) -> Failures {
    let mut by_field = BTreeMap::<String, Vec<HandEdit>>::new();
    let mut failures = Failures::new();
    for hand_edit in by_hand {
        let is_whole = document.locate(&hand_edit.location).2;
        let split = hand_edit.location.split_once('#').filter(|_| !is_whole);
        let (field, inner) = split.unwrap_or((&hand_edit.location, ""));
        let (field, location) = (field.to_owned(), inner.to_owned());
        by_field.entry(field).or_insert_with(|| Vec::with_capacity(1)).push(HandEdit { location, ..hand_edit });
    }
    let positions: HashMap<String, usize> = if by_field.is_empty() {
        HashMap::new()
    } else {
        edits.iter().enumerate().map(|(position, edit)| (edit.pointer.clone(), position)).collect()
    };
    for (field, by_hand) in by_field {
        let earlier = positions.get(&field).copied();
        let old =
            earlier.and_then(|position| edits[position].value.as_str()).unwrap_or(document.root.at(&field).text());
        let new = replaced(old, by_hand, &mut failures);
        match earlier {
            _ if new == old => {}
            Some(position) => edits[position].value = new.into(),
            None => edits.push(Edit::replace(field, new)),
        }
    }
    failures
}

fn replaced(text: &str, by_hand: Vec<HandEdit>, failures: &mut Failures) -> String {
    let (plain, inner): (Vec<_>, Vec<_>) = by_hand.into_iter().partition(|it| it.location.is_empty());
    let text = if inner.is_empty() { text.into() } else { replaced_in_yaml(text, inner, failures) };
    let shown = [redact(text.trim()).into_owned(), Remote::base(text.trim()).map(|it| it.shown()).unwrap_or_default()];
    match plain.first() {
        None => text,
        Some(first) if plain.iter().any(|other| other.from == first.from && other.to != first.to) => {
            failures.extend(plain.iter().map(|hand_edit| (hand_edit.id, DISPUTED)));
            text
        }
        Some(first) if !first.from.is_empty() && shown.contains(&first.from) => first.to.clone(),
        Some(_) => replaced_words(&text, &plain, failures),
    }
}

fn replaced_in_yaml(text: &str, by_hand: Vec<HandEdit>, failures: &mut Failures) -> String {
    let loaded = yaml::load(text);
    let mut by_document = vec![Vec::new(); loaded.documents.len()];
    let mut fields = HashMap::<_, Vec<usize>>::new();
    for hand_edit in by_hand {
        let field = hand_edit.location.split('#').next().unwrap_or_default().to_owned();
        match document_with(&loaded.documents, &field, &hand_edit.from).filter(|_| loaded.error.is_none()) {
            Some(document) => {
                fields.entry((document, field)).or_default().push(hand_edit.id);
                by_document[document].push(hand_edit);
            }
            None => failures.push((hand_edit.id, NOT_FOUND)),
        }
    }
    let mut edits = vec![Vec::new(); loaded.documents.len()];
    for ((document, by_hand), edits) in loaded.documents.iter().zip(by_document).zip(&mut edits) {
        failures.extend(add(document, by_hand, edits));
    }
    let spliced = splice(text, &loaded.documents, &edits);
    for left in spliced.left {
        failures.extend(fields.remove(&(left.document, left.group)).into_iter().flatten().map(|id| (id, left.reason)));
    }
    spliced.text
}

/// For a result that does not say which of several documents it is in.
pub fn document_with(documents: &[Document<'_>], pointer: &str, from: &str) -> Option<usize> {
    let holds_it =
        |document: &Document<'_>| documents.len() == 1 || redact(document.root.at(pointer).text()).contains(from);
    documents.iter().position(holds_it)
}

fn replaced_words(text: &str, by_hand: &[HandEdit], failures: &mut Failures) -> String {
    let pieces =
        || text.split_inclusive(SEPARATORS).map(|piece| piece.split_at(piece.trim_end_matches(SEPARATORS).len()));
    let mut counts = HashMap::<_, usize>::new();
    for (word, _) in pieces() {
        *counts.entry(redact(word)).or_default() += 1;
    }
    let mut new_words = HashMap::new();
    for HandEdit { id, from, to, .. } in by_hand {
        match counts.get(from.as_str()).filter(|_| !from.is_empty()) {
            None => failures.push((*id, NOT_FOUND)),
            // As in a Dockerfile with `FROM nginx` and `RUN nginx -t`.
            Some(2..) if !from.contains(['/', ':']) => failures.push((*id, AMBIGUOUS)),
            Some(_) => {
                new_words.insert(from.as_str(), to.as_str());
            }
        }
    }
    pieces().flat_map(|(word, separator)| [new_words.get(&*redact(word)).copied().unwrap_or(word), separator]).collect()
}
