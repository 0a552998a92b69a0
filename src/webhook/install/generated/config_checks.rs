//! What the chart's templates have to know in order to read `config`, and to refuse what its schema cannot.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::patterns::CREDENTIALS;
use crate::engine::kinds::{self, Kind, RESERVED_KEYS};
use crate::engine::model::resource::SECRETS;
use crate::syntax::document::Node;

/// The quoted words that the binary takes for a switch that is on, and for one that is off.
pub const ON_WORDS: [&str; 8] = ["yes", "Yes", "YES", "on", "On", "ON", "y", "Y"];
pub const OFF_WORDS: [&str; 4] = ["no", "No", "NO", "off"];

/// The names by which a declaration can clash with the kind.
fn names(kind: &Kind) -> Value {
    json!({"key": kind.key(), "group": kind.declared.group, "kind": kind.declared.kind, "plural": kind.declared.plural})
}

pub fn table() -> Value {
    assert!(ON_WORDS.iter().all(|word| Node::from(&json!(word)).is_true()));
    let reserved = || kinds::built_in().filter(|kind| kind.traits.reserved);
    let mut taken = BTreeSet::from(RESERVED_KEYS.map(String::from));
    taken.extend(reserved().flat_map(|kind| [kind.key().to_ascii_lowercase(), kind.entry_name()]));
    json!({
        "credentials": CREDENTIALS,
        "onWords": ON_WORDS,
        "secrets": {"group": SECRETS.group, "kind": SECRETS.kind, "plural": SECRETS.plural},
        "builtInKeys": Vec::from_iter(kinds::built_in().map(Kind::key)),
        "reserved": Vec::from_iter(reserved().map(names)),
        "keysTakenInAnyCase": taken,
        "keysTakenAsWritten": Vec::from_iter(reserved().map(Kind::metric_label)),
    })
}
