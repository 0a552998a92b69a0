//! The Kubernetes API: requests, watches, the facts that they yield, and Events.

mod api;
pub mod argocd;
mod client;
pub mod declarations;
mod discovery;
pub mod events;
mod fact_cache;
pub mod facts;
mod failure;
mod kubeconfig;
mod list;
mod packages;
pub mod probe;
mod proxy;
mod query;
mod shapes;
pub mod stored;
pub mod watch;

pub use api::Api;
pub use failure::Failure;
pub use kubeconfig::all_contexts;
pub use query::Query;
pub use shapes::Parts;
