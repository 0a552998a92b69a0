//! The decision: a pure function of the configuration, the facts and one object, and all that it is made of.
//!
//! `model` has the shared types, and `kinds`, `facts` and `config` the inputs. `resolve` decides one reference, and
//! `decide` one object.

pub mod config;
pub mod decide;
pub mod facts;
pub mod kinds;
pub mod model;
pub mod resolve;
