//! The flags and the output that several commands have in common.

pub mod argo_secrets;
pub mod exit;
pub mod flags;
pub mod formats;
pub mod global_flags;
pub mod output;
pub mod render;
pub mod repeating;
pub mod reporting;
