//! The running webhook. Requests have one thread to themselves; watches and reloads share another.

mod admin;
mod body;
mod connection;
mod fights;
pub mod logging;
mod metrics;
mod observer;
mod reload;
mod routes;
mod self_managed;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use arc_swap::{ArcSwap, ArcSwapOption};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Handle;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, watch};
use tracing::info;

use crate::cluster::{self, Api, events};
use crate::policy::World;
use crate::policy::config::{Config, ConfigSource};
use crate::policy::facts::{Facts, Version};
use crate::tls::Resolver;

const DRAIN_LIMIT: Duration = Duration::from_secs(15);
const BACKLOG: u32 = 4096;

pub struct Options {
    pub listen: SocketAddr,
    pub admin_listen: SocketAddr,
    /// The certificate and key files; `None` for a self-managed certificate.
    pub tls_files: Option<(PathBuf, PathBuf)>,
    pub client_ca: Option<PathBuf>,
    pub config: ConfigSource,
    pub max_body_bytes: usize,
    pub shutdown_delay: Duration,
    /// Where facts come from, unless they were read from files.
    pub api: Option<Api>,
    pub version: Option<Version>,
    pub records_events: bool,
}

struct State {
    world: ArcSwap<World>,
    resolver: Arc<Resolver>,
    tls: ArcSwapOption<rustls::ServerConfig>,
    bodies: body::Reader,
    metrics: metrics::Metrics,
    observer: observer::Observer,
    is_stopping: AtomicBool,
}

impl State {
    fn set_config(&self, config: Config) {
        let config = Arc::new(config);
        self.world.rcu(|world| World { config: config.clone(), facts: world.facts.clone() });
    }

    fn set_facts(&self, facts: Facts) {
        let facts = Arc::new(facts);
        self.world.rcu(|world| World { config: world.config.clone(), facts: facts.clone() });
    }
}

/// Serves until SIGTERM or SIGINT. `background` is the runtime that `options.api` was made on.
pub fn run(options: Options, facts: Facts, background: &Handle) -> Result<()> {
    let (notices, noticed) = mpsc::channel(events::QUEUE_LENGTH);
    let state = Arc::new(State {
        world: ArcSwap::from_pointee(World::new(Config::default(), facts)),
        resolver: Arc::default(),
        tls: ArcSwapOption::empty(),
        bodies: body::Reader::new(options.max_body_bytes),
        metrics: metrics::Metrics::new(),
        observer: observer::Observer::new((options.api.is_some() && options.records_events).then_some(notices)),
        is_stopping: AtomicBool::new(false),
    });
    reload::start(&state, &options)?;
    if let Some(api) = &options.api {
        let (own, dropped) = (state.clone(), state.metrics.dropped_events.clone());
        background.spawn(cluster::facts::keep_current(api.clone(), options.version, move |facts| own.set_facts(facts)));
        background.spawn(events::record(api.clone(), noticed, move |count| _ = dropped.inc_by(count)));
        if options.tls_files.is_none() {
            background.spawn(self_managed::keep(api.clone(), options.config.own_namespace.clone(), state.clone()));
        }
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(2).build()?;
    let result = runtime.block_on(serve(&options, state));
    runtime.shutdown_background();
    result
}

async fn serve(options: &Options, state: Arc<State>) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (webhook, admin) = (bind(options.listen, "--listen")?, bind(options.admin_listen, "--admin-listen")?);
    let (address, admin_address) = (webhook.local_addr()?.to_string(), admin.local_addr()?.to_string());
    info!(version = env!("CARGO_PKG_VERSION"), address, admin_address, "listening");
    let (stop, stopped) = watch::channel(false);
    let (_keep_admin, admin_stopped) = watch::channel(false);
    tokio::spawn(connection::accept(webhook, routes::router(state.clone()), Some(state.clone()), stopped));
    tokio::spawn(connection::accept(admin, admin::router(state.clone()), None, admin_stopped));
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    info!("draining");
    state.is_stopping.store(true, Ordering::Relaxed);
    // The API server keeps calling until it has seen the endpoint go.
    tokio::time::sleep(options.shutdown_delay).await;
    stop.send_replace(true);
    let is_drained = tokio::time::timeout(DRAIN_LIMIT, stop.closed()).await.is_ok();
    info!(is_drained, "stopped");
    Ok(())
}

fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let listen = |address: SocketAddr| {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    let bound = match listen(address) {
        // `[::]` means every address, also on a machine without IPv6.
        Err(_) if address.is_ipv6() && address.ip().is_unspecified() => listen(([0, 0, 0, 0], address.port()).into()),
        other => other,
    };
    bound.with_context(|| format!("cannot listen on {address}; give {flag} another address"))
}
