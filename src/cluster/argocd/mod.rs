//! The Argo CD instances of a cluster: their Applications, and the setting after which a rewrite is no drift.

pub mod applications;
mod instances;
pub mod rule;
pub mod server_side_diff;
mod setting;
mod yaml_text;

pub use instances::{Instance, find_instances, rule_in_effect};
pub use setting::DriftSetting;
