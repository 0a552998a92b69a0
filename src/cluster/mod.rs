//! The Kubernetes API: requests, watches, the facts that they yield, and Events.

mod api;
pub mod events;
pub mod facts;
mod packages;
pub mod probe;
mod query;
mod shapes;
mod shelf;
pub mod watch;

pub use api::{Api, Failure, whole};
pub use query::Query;
pub use shapes::Parts;
