//! Where repositories, charts and files come from: the checkout, then `--repo`, and only with `--fetch` the network.

mod addresses;
mod cache;
mod chart_index;
mod checkouts;
mod fetching;
mod git;
mod git_sources;
mod helm_settings;
pub mod local_charts;
mod lookup;
mod network;
mod oci;
mod repositories;
mod revisions;

pub use addresses::AddressBook;
pub use checkouts::{Checkouts, Mapping};
pub use git::Git;
pub use git_sources::GitSource;
pub use lookup::Sources;
pub use network::{Access, Network};
pub use revisions::{GitPin, Revision};
