//! Which kinds of object mirrorgate decides, as data.
//!
//! A kind is one declaration: in `built-in.yaml`, or under `kinds` in the configuration. What a review parses, the
//! webhook entries, `modes`, the lists of `audit`, `doctor` and `repoint`, the chart and the manual's table all derive
//! from it.

mod declaration;
mod field_traits;
mod found;
mod kind;
mod load;
#[cfg(test)]
mod manual;
mod path;
mod registry;
mod traits;
mod validation;

pub use declaration::{Declaration, FieldDeclaration, Holds, MAX_KINDS};
pub use field_traits::{Fixed, PulledBy, is_set};
pub use found::Match;
pub use kind::Kind;
pub use load::field as built_in_field;
pub use registry::{Kinds, applications, built_in, patterns_config, pods, subscriptions};
pub use traits::{NewReference, Owner, Rules, Switch};
#[cfg(test)]
pub use validation::RESERVED_KEYS;
