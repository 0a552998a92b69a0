//! The running webhook. Requests have one thread to themselves, and hand slow reviews to two more. Watches have another.

mod admin;
mod body;
mod clock;
mod connection;
mod fights;
mod hand_edits;
mod lanes;
pub mod logging;
mod metrics;
pub mod network;
mod observer;
mod options;
mod own_config;
mod reload;
mod replica;
mod room;
mod routes;
mod self_managed;
mod vitals;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use arc_swap::{ArcSwap, ArcSwapOption};
use connection::{ADMIN_LIMITS, Port, Transport, WEBHOOK_LIMITS};
use lanes::Lane;
pub use options::Options;
use replica::Replica;
use room::Room;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Handle;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, watch};
use tracing::info;

use crate::cluster::{self, events};
use crate::engine::config::Config;
use crate::engine::facts::Facts;
use crate::engine::resolve::Snapshot;
use crate::webhook::{heal, tls};

const DRAIN_LIMIT: Duration = Duration::from_secs(15);
const BACKLOG: u32 = 4096;

/// Serves until SIGTERM or SIGINT. `background` is the runtime that `options.api` was made on.
pub fn run(options: Options, facts: Facts, background: &Handle, log_writer: JoinHandle<()>) -> Result<()> {
    let (notices, noticed) = mpsc::channel(events::QUEUE_LENGTH);
    let vitals = vitals::Vitals::default();
    vitals.add_thread("log", log_writer);
    let replica = Arc::new(Replica {
        snapshot: ArcSwap::from_pointee(Snapshot::new(Config::default(), facts)),
        config_source: options.config.clone(),
        clock: clock::Clock::new(options.api.is_some()),
        resolver: Arc::default(),
        tls: ArcSwapOption::empty(),
        bodies: body::Reader::new(options.max_body_bytes),
        pod_lane: Lane::start("large-pods", &vitals)?,
        other_lane: Lane::start("large-objects", &vitals)?,
        vitals,
        metrics: metrics::Metrics::new(),
        observer: observer::Observer::new((options.api.is_some() && options.records_events).then_some(notices)),
        is_stopping: AtomicBool::new(false),
    });
    reload::start(&replica, &options)?;
    if let Some(api) = &options.api {
        let (shared, dropped) = (replica.clone(), replica.metrics.dropped_events.clone());
        let facts = cluster::facts::keep_current(api.clone(), options.version, move |facts| shared.set_facts(facts));
        replica.vitals.add_task("facts", background.spawn(facts));
        let (shared, asked) = (replica.clone(), api.clone());
        replica.vitals.add_task("clock", background.spawn(async move { shared.clock.keep_set(&asked).await }));
        let (shared, asked) = (replica.clone(), api.clone());
        let healing = async move {
            let notify = |notice| shared.observer.record(&shared.metrics, notice);
            heal::keep_healing(&asked, &|| shared.snapshot.load_full(), &notify).await;
        };
        replica.vitals.add_task("healing", background.spawn(healing));
        if options.records_events {
            let events = events::record(api.clone(), noticed, move |count| _ = dropped.inc_by(count));
            replica.vitals.add_task("events", background.spawn(events));
        }
        if options.tls_files.is_none() {
            let (api, namespace, shared) = (api.clone(), options.config.own_namespace.clone(), replica.clone());
            let keeper = async move {
                self_managed::keep(&api, &namespace, &shared.clock, &shared.resolver, &shared.metrics).await
            };
            replica.vitals.add_task("certificate", background.spawn(keeper));
        }
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(serve(&options, replica));
    runtime.shutdown_background();
    result
}

async fn serve(options: &Options, replica: Arc<Replica>) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (webhook, admin) = (bind(options.listen, "--listen")?, bind(options.admin_listen, "--admin-listen")?);
    let (address, admin_address) = (webhook.local_addr()?.to_string(), admin.local_addr()?.to_string());
    info!(version = env!("CARGO_PKG_VERSION"), address, admin_address, fips = tls::is_fips(), "listening");
    let (stop, stopped) = watch::channel(false);
    let (_keep_admin, admin_stopped) = watch::channel(false);
    let room = Room::new(WEBHOOK_LIMITS, replica.metrics.evictions("webhook"));
    let admin_room = Room::new(ADMIN_LIMITS, replica.metrics.evictions("admin"));
    let port = Port {
        router: routes::router(replica.clone()),
        transport: Transport::Tls(replica.clone()),
        room: room.clone(),
        other_room: admin_room.clone(),
        stop: stopped,
    };
    replica.vitals.add_task("listener", tokio::spawn(connection::accept(webhook, port)));
    let port = Port {
        router: admin::router(replica.clone()),
        transport: Transport::Plain,
        room: admin_room,
        other_room: room,
        stop: admin_stopped,
    };
    // If this one ends, the probe fails for want of an answer.
    tokio::spawn(connection::accept(admin, port));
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
