//! `mirrorgate serve`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use tracing::{Level, warn};

use crate::commands::shared::exit::Exit;
use crate::commands::shared::formats;
use crate::commands::shared::global_flags::{GlobalFlags, runtime};
use crate::engine::facts::Facts;
use crate::engine::model::tls_version::MinVersion;
use crate::scan::report::Format;
use crate::syntax::document::text::printable;
use crate::webhook::server::{self, ServerOptions, logging, network};

/// Run the admission webhook
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate serve -c config.yaml --tls-cert tls.crt --tls-key tls.key
  mirrorgate serve --mirror quay.example:443/mirror --from cluster-resources --tls-cert tls.crt --tls-key tls.key")]
pub struct ServeCommand {
    /// Where /mutate and /validate listen, over TLS
    #[arg(long, env = "MIRRORGATE_LISTEN", default_value = "[::]:8443", value_name = "ADDRESS", value_parser = address)]
    listen: SocketAddr,
    /// Where /healthz, /readyz and /metrics listen, over plain HTTP
    #[arg(long, env = "MIRRORGATE_ADMIN_LISTEN", default_value = "[::]:8080", value_name = "ADDRESS", value_parser = address)]
    admin_listen: SocketAddr,
    /// The certificate chain, in PEM; reloaded when it changes
    #[arg(long, env = "MIRRORGATE_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The private key, in PEM; reloaded when it changes
    #[arg(long, env = "MIRRORGATE_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Keep a certificate in the Secret mirrorgate-tls, and its CA in the webhook configurations
    #[arg(long, env = "MIRRORGATE_TLS_SELF_MANAGED", value_parser = BoolishValueParser::new())]
    tls_self_managed: bool,
    /// The oldest version of TLS to accept
    #[arg(long, env = "MIRRORGATE_TLS_MIN_VERSION", default_value = "1.2", value_name = "VERSION")]
    tls_min_version: MinVersion,
    /// Accept only clients with a certificate from this CA
    #[arg(long, env = "MIRRORGATE_CLIENT_CA", value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// This replica's Pod, which it puts behind the NetworkPolicy where that cannot lock the API server out
    #[arg(long, env = "MIRRORGATE_POD", value_name = "NAME")]
    pod: Option<String>,
    /// Answer 413 to a larger body
    #[arg(long, env = "MIRRORGATE_MAX_BODY_BYTES", default_value_t = 8 << 20, value_name = "BYTES")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_body_bytes: u32,
    /// Keep serving this long after SIGTERM, while the endpoint is withdrawn
    #[arg(long, env = "MIRRORGATE_SHUTDOWN_DELAY", default_value_t = 0, value_name = "SECONDS")]
    shutdown_delay: u16,
    /// Record no Kubernetes Events
    #[arg(long, env = "MIRRORGATE_NO_EVENTS", value_parser = BoolishValueParser::new())]
    no_events: bool,
    /// The form of the log, which goes to standard error [default: that of -o, or text]
    #[arg(long, env = "MIRRORGATE_LOG_FORMAT", value_parser = ["text", "json"], value_name = "FORMAT")]
    log_format: Option<String>,
    /// At debug, requests that needed nothing are logged too
    #[arg(long, env = "MIRRORGATE_LOG_LEVEL", default_value = "info", value_name = "LEVEL")]
    #[arg(value_parser = PossibleValuesParser::new(["error", "warn", "info", "debug"]).try_map(|name| name.parse::<Level>()))]
    log_level: Level,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let full = match text.split_once(':') {
        Some(("", port)) => format!("[::]:{port}"),
        Some(("localhost", port)) => format!("127.0.0.1:{port}"),
        _ => text.into(),
    };
    full.parse().map_err(|_| "write an IP address and a port, such as 127.0.0.1:8443")
}

impl ServeCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let has_cluster = global.from.is_empty();
        ensure!(
            self.tls_cert.is_some() != self.tls_self_managed,
            "give either --tls-cert and --tls-key, or --tls-self-managed"
        );
        ensure!(
            has_cluster || !self.tls_self_managed,
            "--tls-self-managed needs a cluster; with --from, give --tls-cert"
        );
        let output_format = global.format(formats::TEXT_OR_JSON)?;
        let is_json = match &self.log_format {
            Some(format) => format == "json",
            None => output_format == Format::Json,
        };
        let log_writer = logging::start(self.log_level, is_json)?;
        let result = self.serve(global, has_cluster, log_writer);
        logging::flush();
        result.map(|()| Exit::Fine)
    }

    fn serve(self, global: &GlobalFlags, has_cluster: bool, log_writer: JoinHandle<()>) -> Result<()> {
        let background = runtime()?;
        let api = if has_cluster { background.block_on(global.api()).map(Some) } else { Ok(None) };
        if !matches!(api, Ok(Some(_))) {
            // A mistake in the configuration is the likelier one, so it is reported before a missing cluster.
            global.read_config_and_warnings(global.own_namespace())?;
        }
        let api = api?;
        let (facts, warnings) =
            if has_cluster { (Facts::default(), Vec::new()) } else { global.facts_without_cluster()? };
        for warning in &warnings {
            warn!("{}", printable(warning));
        }
        if let Some(api) = &api
            && let Some(pod) = self.pod
        {
            background.spawn(network::label_own_pod(api.clone(), global.own_namespace().into(), pod));
        }
        let options = ServerOptions {
            listen: self.listen,
            admin_listen: self.admin_listen,
            tls_files: self.tls_cert.zip(self.tls_key),
            client_ca: self.client_ca,
            tls_min_version: self.tls_min_version,
            config: global.config_source(global.own_namespace()),
            max_body_bytes: self.max_body_bytes as usize,
            shutdown_delay: Duration::from_secs(self.shutdown_delay.into()),
            api,
            version: global.cluster_version,
            records_events: !self.no_events,
        };
        server::run(options, facts, background.handle(), log_writer)
    }
}
