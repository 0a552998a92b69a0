//! The Kubernetes API: requests, watches, the facts that they yield, and Events.

mod api;
pub mod events;
pub mod facts;
mod packages;
pub mod probe;
mod query;
mod shapes;
mod shelf;
pub mod stored;
pub mod watch;

pub use api::{Api, Failure};
pub use query::Query;
pub use shapes::Parts;
