//! The configuration: the file as written, and the checked form that decisions read.

mod changes;
mod checked;
pub mod comparing_owners;
mod file;
mod host_list;
mod mirror_secrets;
mod read;

pub use changes::describe_changes;
pub use checked::{CatalogName, Config, DEFAULT_NAMESPACE, Repository};
pub use file::{ConfigFile, Rule, Scope};
pub use mirror_secrets::MirrorSecret;
pub use read::{ConfigSource, Overrides};
#[cfg(test)]
pub use read::{OPTIONAL, SWITCHES};
