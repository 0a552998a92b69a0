//! oc-mirror's ImageSetConfiguration: what one holds, what manifests need of it, and how to add that.
//!
//! `--imageset` and `plan` both go through here, so they follow the same rules. docs/plan.md lists those.

mod charts;
mod combining;
mod compare;
pub mod demand;
mod earlier;
pub mod entries;
mod file;
mod images;
mod keys;
mod mirrored_images;
mod named_list;
mod originals;
pub mod packages;
mod paste;
mod position_index;
mod presence;
mod release_demand;
mod releases;
mod schema;
mod set;

pub use compare::compare;
pub use earlier::{Earlier, FROM_EARLIER_PLAN, NEEDED_BY, USERS_ARE_MARKED};
pub use file::{OWN_COMMENT, default_may_be_left_out, is_users_comment};
pub use keys::EntryKey;
pub use presence::PresenceStatus;
pub use release_demand::ReleaseDemand;
pub use schema::TARGET_REPO_SINCE;
pub use set::{API_VERSION, ImageSet};
