//! Every reference in a manifest: those the webhook decides, those in templates, and those nothing will fix.

mod containers;
mod context;
mod extensions;
mod image_streams;
mod inherited;
mod not_admitted;
mod object;
mod placeholders;
mod templates;
mod undeclared;

pub use context::Survey;
pub use object::{survey, survey_image, survey_values};
