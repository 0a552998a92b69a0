//! How the webhook is to run.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use crate::cluster::Api;
use crate::engine::config::ConfigSource;
use crate::engine::model::tls_version::MinVersion;
use crate::engine::model::version::Version;

/// The flags of `serve`, checked.
pub struct ServerOptions {
    pub listen: SocketAddr,
    pub admin_listen: SocketAddr,
    /// The certificate and key files; `None` for a self-managed certificate.
    pub tls_files: Option<(PathBuf, PathBuf)>,
    pub client_ca: Option<PathBuf>,
    pub tls_min_version: MinVersion,
    pub config: ConfigSource,
    pub max_body_bytes: usize,
    pub shutdown_delay: Duration,
    /// Where facts come from, unless they were read from files.
    pub api: Option<Api>,
    pub version: Option<Version>,
    pub records_events: bool,
}
