//! The running webhook. Requests have one thread to themselves, and hand slow reviews to two more. Watches have
//! another.

mod admin;
mod alarms;
mod batching;
mod body;
mod clock;
mod connection;
mod connection_limiter;
mod connection_usage;
mod hand_edits;
mod liveness;
pub mod logging;
mod memory_pool;
mod metering;
mod metrics;
pub mod network;
mod options;
mod own_config;
mod reload;
mod repeated_rewrites;
mod replica;
mod reporter;
mod routes;
mod run;
mod self_managed;
mod spare_buffers;
mod turns;
mod watched_files;
mod worker;

pub use options::ServerOptions;
pub use run::run;
