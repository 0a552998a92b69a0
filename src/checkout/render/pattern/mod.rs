//! Validated Patterns. A pattern's repository holds only values, so the objects that start it are made here: those
//! of the install chart, and then those of patterns-operator.

pub mod install;
pub mod operator;
