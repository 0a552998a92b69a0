//! The Kubernetes API: requests, watches, the facts that they yield, and Events.

mod api;
pub mod events;
pub mod facts;
pub mod probe;
mod shapes;
pub mod watch;

pub use api::{Api, Failure, Query};
pub use shapes::WHOLE_OBJECTS;
