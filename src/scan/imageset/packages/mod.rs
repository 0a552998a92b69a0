//! `operators`: which catalogs, packages, channels and versions oc-mirror keeps.

mod adding;
mod catalogs;
mod filter;
mod naming;
mod offering;

pub use adding::Channels;
pub use catalogs::names_no_catalog;
pub use filter::{Filter, Need, parse_version};
pub use naming::{default_image, mirrored_name_of, whole_name};
