//! Accepts connections, and ends the ones that stall. hyper's own header timeout would also cut idle ones.

use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use futures_util::FutureExt;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, BufReader, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{interval, sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tracing::{debug, warn};

use super::State;

const HANDSHAKE: Duration = Duration::from_secs(5);
const HEADER_SECONDS: u32 = 10;
/// The API server gives up an idle connection after 90 s, and has to be the one that closes it.
const IDLE_SECONDS: u32 = 120;
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const READ_BUFFER_BYTES: usize = 32 * 1024;
const SOCKET_BUFFER_BYTES: usize = 12 * 1024;
const STREAMS: u32 = 128;
const STREAM_WINDOW: u32 = 64 * 1024;

/// With `tls`, connections use the state's current TLS settings. Each holds a clone of `stop` until it ends.
pub async fn accept(listener: TcpListener, router: Router, tls: Option<Arc<State>>, mut stop: watch::Receiver<bool>) {
    let mut is_failing = false;
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = stop.changed() => return,
        };
        let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
        match accepted {
            Ok((stream, _)) => drop(tokio::spawn(greet(stream, router.clone(), tls.clone(), stop.clone()))),
            // Usually the process is out of file descriptors, which stalled connections give back.
            Err(error) => {
                if !was_failing {
                    warn!(%error, "cannot accept a connection; trying again");
                }
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn greet(stream: TcpStream, router: Router, tls: Option<Arc<State>>, stop: watch::Receiver<bool>) {
    // Nagle's algorithm would add 40 ms to HTTP/2 answers.
    let _ = stream.set_nodelay(true);
    let Some(state) = tls else { return Box::pin(converse(Box::new(stream), false, router, stop)).await };
    let Some(config) = state.tls.load_full() else { return };
    // rustls reads 4 KiB at a time, which would be several system calls for one Pod.
    let stream = BufReader::with_capacity(SOCKET_BUFFER_BYTES, stream);
    match timeout(HANDSHAKE, TlsAcceptor::from(config).accept(stream)).await.unwrap_or_else(|late| Err(late.into())) {
        Ok(stream) => {
            let is_h2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
            Box::pin(converse(Box::new(stream), is_h2, router, stop)).await;
        }
        Err(error) => {
            state.metrics.failed_handshakes.inc();
            debug!(%error, "a TLS handshake failed");
        }
    }
}

/// One type for TLS and plain connections keeps a second copy of hyper out of the binary.
trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

#[derive(Default)]
struct Activity {
    started: AtomicUsize,
    finished: AtomicUsize,
    /// Bytes have arrived since the last answer.
    has_read: AtomicBool,
}

struct InFlight(Arc<Activity>);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.finished.fetch_add(1, Relaxed);
        self.0.has_read.store(false, Relaxed);
    }
}

async fn converse(stream: Box<dyn Stream>, is_h2: bool, router: Router, mut stop: watch::Receiver<bool>) {
    let activity = Arc::new(Activity::default());
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        activity.started.fetch_add(1, Relaxed);
        let in_flight = InFlight(activity.clone());
        router.call(request).inspect(move |_| drop(in_flight))
    });
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().max_buf_size(READ_BUFFER_BYTES).auto_date_header(false);
    // Streams that wait for memory must not use up the window of those that have it.
    let mut h2 = builder.http2();
    h2.max_concurrent_streams(STREAMS).initial_stream_window_size(STREAM_WINDOW);
    h2.initial_connection_window_size(STREAMS * STREAM_WINDOW);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(Watched { stream, activity: activity.clone() }), service));
    let mut has_stalled = pin!(stalled(&activity, is_h2));
    let is_stalled = tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = &mut has_stalled => true,
        _ = stop.changed() => false,
    };
    connection.as_mut().graceful_shutdown();
    let is_busy = activity.started.load(Relaxed) != activity.finished.load(Relaxed);
    let grace = if is_stalled || !is_busy { 1 } else { HEADER_SECONDS.into() };
    let _ = timeout(Duration::from_secs(grace), connection).await;
}

/// Returns once the peer has been idle, or has owed the rest of a request's head, for too long.
async fn stalled(activity: &Activity, is_h2: bool) {
    let mut ticks = interval(Duration::from_secs(1));
    let (mut seen, mut idle, mut owing) = (0, 0, 0);
    while idle <= IDLE_SECONDS && owing <= HEADER_SECONDS {
        ticks.tick().await;
        let started = activity.started.load(Relaxed);
        if started != seen || started != activity.finished.load(Relaxed) {
            (seen, idle, owing) = (started, 0, 0);
        }
        idle += 1;
        // HTTP/2 peers send pings and window updates between requests.
        owing += u32::from(started == 0 || (!is_h2 && activity.has_read.load(Relaxed)));
    }
}

struct Watched {
    stream: Box<dyn Stream>,
    activity: Arc<Activity>,
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let result = Pin::new(&mut self.stream).poll_read(context, buffer);
        if result.is_ready() {
            self.activity.has_read.store(true, Relaxed);
        }
        result
    }
}

impl AsyncWrite for Watched {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
