//! Starts a replica's threads, tasks and ports, and stops them on a signal.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use arc_swap::{ArcSwap, ArcSwapOption};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Handle;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, watch};
use tracing::info;

use super::body::BodyReader;
use super::clock::Clock;
use super::connection::{self, ADMIN_LIMITS, Port, PortProtocol, WEBHOOK_LIMITS};
use super::connection_limiter::ConnectionLimiter;
use super::liveness::Liveness;
use super::metrics::Metrics;
use super::options::ServerOptions;
use super::replica::Replica;
use super::reporter::AnswerReporter;
use super::worker::Worker;
use super::{admin, reload, routes, self_managed};
use crate::cluster::events::{self, Notice};
use crate::cluster::{self, Api};
use crate::engine::config::Config;
use crate::engine::facts::Facts;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::webhook::{heal, tls};

const DRAIN_LIMIT: Duration = Duration::from_secs(15);
const BACKLOG: u32 = 4096;

/// Serves until SIGTERM or SIGINT. `background` is the runtime that `options.api` was made on.
pub fn run(options: ServerOptions, facts: Facts, background: &Handle, log_writer: JoinHandle<()>) -> Result<()> {
    let (event_sender, event_receiver) = mpsc::channel(events::QUEUE_LENGTH);
    let records_events = options.api.is_some() && options.records_events;
    let liveness = Liveness::default();
    liveness.add_thread("log", log_writer);
    let replica = Arc::new(Replica {
        snapshot: ArcSwap::from_pointee(Snapshot::new(Config::default(), facts)),
        config_source: options.config.clone(),
        clock: Clock::new(options.api.is_some()),
        resolver: Arc::default(),
        tls: ArcSwapOption::empty(),
        bodies: BodyReader::new(options.max_body_bytes),
        pod_worker: Worker::start("large-pods", &liveness)?,
        other_worker: Worker::start("large-objects", &liveness)?,
        liveness,
        metrics: Metrics::new(),
        reporter: AnswerReporter::new(records_events.then_some(event_sender)),
        is_stopping: AtomicBool::new(false),
    });
    reload::start(&replica, &options)?;
    if let Some(api) = &options.api {
        let liveness = &replica.liveness;
        liveness.add_task("facts", background.spawn(keep_facts(replica.clone(), api.clone(), options.version)));
        liveness.add_task("clock", background.spawn(keep_clock(replica.clone(), api.clone())));
        liveness.add_task("healing", background.spawn(keep_healing(replica.clone(), api.clone())));
        if records_events {
            liveness.add_task("events", background.spawn(record_events(replica.clone(), api.clone(), event_receiver)));
        }
        if options.tls_files.is_none() {
            liveness.add_task("certificate", background.spawn(keep_certificate(replica.clone(), api.clone())));
        }
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(serve(&options, replica));
    runtime.shutdown_background();
    result
}

async fn keep_facts(replica: Arc<Replica>, api: Api, version: Option<Version>) {
    cluster::facts::keep_current(api, version, move |facts| replica.set_facts(facts)).await;
}

async fn keep_clock(replica: Arc<Replica>, api: Api) {
    replica.clock.keep_set(&api).await;
}

async fn keep_healing(replica: Arc<Replica>, api: Api) {
    let record_event = |notice| replica.reporter.queue_event(&replica.metrics, notice);
    heal::keep_healing(&api, &|| replica.snapshot.load_full(), &record_event).await;
}

async fn record_events(replica: Arc<Replica>, api: Api, notices: mpsc::Receiver<Notice>) {
    let count_dropped = move |count| {
        replica.metrics.dropped_events.inc_by(count);
    };
    events::record(api, notices, count_dropped).await;
}

async fn keep_certificate(replica: Arc<Replica>, api: Api) {
    let namespace = &replica.config_source.own_namespace;
    self_managed::keep_current(&api, namespace, &replica.clock, &replica.resolver, &replica.metrics).await;
}

async fn serve(options: &ServerOptions, replica: Arc<Replica>) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let webhook_listener = bind(options.listen, "--listen")?;
    let admin_listener = bind(options.admin_listen, "--admin-listen")?;
    let address = webhook_listener.local_addr()?.to_string();
    let admin_address = admin_listener.local_addr()?.to_string();
    info!(version = env!("CARGO_PKG_VERSION"), address, admin_address, fips = tls::is_fips(), "listening");

    let (stop, stopped) = watch::channel(false);
    // The admin port answers to the last.
    let (_never_stop, never_stopped) = watch::channel(false);
    let webhook_limiter = ConnectionLimiter::new(WEBHOOK_LIMITS, replica.metrics.evictions("webhook"));
    let admin_limiter = ConnectionLimiter::new(ADMIN_LIMITS, replica.metrics.evictions("admin"));
    let webhook_port = Port {
        router: routes::router(replica.clone()),
        protocol: PortProtocol::Tls(replica.clone()),
        limiter: webhook_limiter.clone(),
        other_limiter: admin_limiter.clone(),
        stop: stopped,
    };
    let admin_port = Port {
        router: admin::router(replica.clone()),
        protocol: PortProtocol::Plain,
        limiter: admin_limiter,
        other_limiter: webhook_limiter,
        stop: never_stopped,
    };
    replica.liveness.add_task("listener", tokio::spawn(connection::accept(webhook_listener, webhook_port)));
    // If this one ends, the probe fails for want of an answer.
    tokio::spawn(connection::accept(admin_listener, admin_port));

    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    info!("draining");
    replica.is_stopping.store(true, Ordering::Relaxed);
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
