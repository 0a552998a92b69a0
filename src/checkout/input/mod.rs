//! Manifests on disk: finding the files, the objects in them, and the facts among those.

mod batch;
mod charts;
mod excluded;
mod facts;
mod files;
mod lines;
mod links;
mod manifest;
mod object;
mod patterns;
mod readings;
mod replace;
mod resource_list;
mod skip;
mod templates;
mod values;

pub use batch::Batch;
pub use charts::{CHART_FILE, CHART_LOCKS, charts_around, is_chart_lock, is_packed_chart};
pub use excluded::Exclusion;
pub use facts::read_facts;
pub use files::{Input, Text, find, find_except, find_within, shown};
pub use lines::Lines;
pub use links::{OUTSIDE_LINK, checkout_of, passes_outside_link};
pub use manifest::{Documents, Manifest, Unusable, holds_objects, objects_in, visit_objects};
pub use object::Object;
pub use patterns::{GLOBAL_VALUES, pattern_of};
pub use readings::Readings;
pub use replace::{Bounds, is_special};
pub use resource_list::{FunctionSettings, ResourceList, resource_ref};
pub use skip::{LFS_POINTER, Skip, is_lfs_pointer};
pub use templates::{LineGuesser, PipedTemplates, by_template};
pub use values::is_values_by_name;
