//! What runs in a cluster, and the objects that install it there.

pub mod admission;
pub mod heal;
pub mod install;
pub mod server;
pub mod tls;
