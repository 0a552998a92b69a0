//! What the chart's templates have to know in order to read `config`, and to refuse what its schema cannot.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::patterns::CREDENTIALS;
use crate::engine::kinds::{self, Kind, RESERVED_KEYS};
use crate::engine::model::resource::SECRETS;
use crate::syntax::document::yaml_1_1::TRUE_WORDS;

/// The names by which a declaration can clash with the kind.
fn names(kind: &Kind) -> Value {
    json!({"key": kind.key(), "group": kind.declared.group, "kind": kind.declared.kind, "plural": kind.declared.plural})
}

pub fn table() -> Value {
    let reserved = || kinds::built_in().filter(|kind| kind.traits.reserved);
    let mut taken = BTreeSet::from(RESERVED_KEYS.map(String::from));
    taken.extend(reserved().flat_map(|kind| [kind.key().to_ascii_lowercase(), kind.entry_name()]));
    json!({
        "credentials": CREDENTIALS,
        "onWords": TRUE_WORDS,
        "secrets": {"group": SECRETS.group, "kind": SECRETS.kind, "plural": SECRETS.plural},
        "builtInKeys": Vec::from_iter(kinds::built_in().map(Kind::key)),
        "reserved": Vec::from_iter(reserved().map(names)),
        "keysTakenInAnyCase": taken,
        "keysTakenAsWritten": Vec::from_iter(reserved().map(Kind::metric_label)),
    })
}
