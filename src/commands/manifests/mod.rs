//! `mirrorgate manifests`: prints the objects that install mirrorgate. `webhook/install` makes them.

mod command;
mod installed;

pub use command::ManifestsCommand;
