//! Helm charts, and Go templates, through the real `helm template`.

mod capabilities;
mod chart;
mod dependencies;
mod go_template;
mod ignored;
mod schemas;
mod template;

pub use chart::{CHART_PARTS, chart_paths};
pub use go_template::MissingKey;
pub use template::{Helm, Release, SetValue};
