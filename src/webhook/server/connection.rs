//! Accepts connections, and ends the ones that stall. hyper's own header timeout would also cut idle ones.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use hyper::body::Incoming;
use hyper::header::{CONNECTION, HeaderValue};
use hyper::service::service_fn;
use hyper::{Request, Version};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::yield_now;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;
use tracing::{debug, warn};

use super::body::SMALL_BODY_BYTES;
use super::connection_limiter::{ConnectionHandle, ConnectionLimiter, ConnectionLimits};
use super::connection_usage::ConnectionUsage;
use super::metering::{MeteredStream, RequestInFlight, metered_response};
use super::replica::Replica;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// The time that a peer has for the rest of a request's head, and for taking an answer.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);
/// The API server gives up an idle connection after 90 s, and has to be the one that closes it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// The time that a connection with no request in flight has to close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const READ_BUFFER_BYTES: usize = 16 * 1024;
const SOCKET_BUFFER_BYTES: usize = 8 * 1024;
const SEND_BUFFER_BYTES: usize = 16 * 1024;
const H2_HEAD_BYTES: u32 = 8 * 1024;
const STREAMS: u32 = 32;
const STREAM_WINDOW: u32 = 64 * 1024;
const BYTES_PER_REQUEST: usize = SMALL_BODY_BYTES + STREAM_WINDOW as usize + H2_HEAD_BYTES as usize;

pub const WEBHOOK_LIMITS: ConnectionLimits =
    ConnectionLimits { connections: 1024, bytes: 40 << 20, bytes_per_request: BYTES_PER_REQUEST };
pub const ADMIN_LIMITS: ConnectionLimits =
    ConnectionLimits { connections: 192, bytes: 6 << 20, bytes_per_request: BYTES_PER_REQUEST };

/// How the connections of one listening socket are served.
#[derive(Clone)]
pub struct Port {
    pub router: Router,
    pub protocol: PortProtocol,
    pub limiter: Arc<ConnectionLimiter>,
    /// The other port's limiter, since that port takes file descriptors from the same supply.
    pub other_limiter: Arc<ConnectionLimiter>,
    /// Each connection holds a clone until it ends.
    pub stop: watch::Receiver<bool>,
}

/// Whether a port speaks TLS.
#[derive(Clone)]
pub enum PortProtocol {
    /// With this replica's current settings.
    Tls(Arc<Replica>),
    Plain,
}

/// Accepts connections until the port is stopped.
pub async fn accept(listener: TcpListener, mut port: Port) {
    tokio::spawn(port.limiter.clone().keep_turns_moving());
    let mut is_failing = false;
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = port.stop.changed() => return,
        };
        match accepted {
            Ok((stream, _)) => {
                spawn_connection(stream, port.clone());
                is_failing = false;
                // The accepted connections get to run before the next one can evict them.
                yield_now().await;
            }
            // Usually the process is out of file descriptors, which stalled connections give back.
            Err(_) if port.limiter.evict_overdue() || port.other_limiter.evict_overdue() => yield_now().await,
            Err(error) => {
                if !is_failing {
                    warn!(%error, "cannot accept a connection; trying again");
                }
                is_failing = true;
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

fn spawn_connection(stream: TcpStream, port: Port) {
    let mut guard = port.limiter.register();
    tokio::spawn(async move {
        tokio::select! {
            biased;
            _ = &mut guard.evicted => {}
            () = serve_connection(stream, guard.handle.clone(), port) => {}
        }
        drop(guard);
    });
}

async fn serve_connection(stream: TcpStream, handle: ConnectionHandle, port: Port) {
    // Nagle's algorithm would add 40 ms to HTTP/2 answers.
    let _ = stream.set_nodelay(true);
    let stream = MeteredStream::new(stream, handle.clone());
    let PortProtocol::Tls(replica) = &port.protocol else {
        return Box::pin(serve_requests(stream, handle, port)).await;
    };
    let Some(config) = replica.tls.load_full() else { return };
    // rustls reads 4 KiB at a time, which would be several system calls for one Pod.
    let stream = BufReader::with_capacity(SOCKET_BUFFER_BYTES, stream);
    let handshake = TlsAcceptor::from(config).accept_with(stream, |tls| tls.set_buffer_limit(Some(SEND_BUFFER_BYTES)));
    // Boxed, so that the connection's task does not keep room for it.
    match timeout(HANDSHAKE_TIMEOUT, Box::pin(handshake)).await.unwrap_or_else(|late| Err(late.into())) {
        Ok(stream) => {
            handle.update(|usage| usage.is_h2 = stream.get_ref().1.alpn_protocol() == Some(b"h2"));
            Box::pin(serve_requests(stream, handle, port)).await;
        }
        Err(error) => {
            replica.metrics.failed_handshakes.inc();
            debug!(%error, "a TLS handshake failed");
        }
    }
}

async fn serve_requests(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    handle: ConnectionHandle,
    mut port: Port,
) {
    let service = service_fn(|request: Request<Incoming>| {
        let declared_bytes = request.body().size_hint().lower().try_into().unwrap_or_default();
        let mut in_flight = RequestInFlight::begin(&handle);
        let router = port.router.clone();
        async move {
            let is_http_1 = request.version() != Version::HTTP_2;
            let mut response = router.oneshot(request).await?;
            if is_http_1 && in_flight.handle.should_close() {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            if response.status().is_success() {
                in_flight.freed_bytes = declared_bytes;
            }
            Ok::<_, Infallible>(metered_response(response, &in_flight.handle).await)
        }
    });
    let builder = http_builder();
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    let is_stalled = tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = wait_until_stalled(&handle) => true,
        _ = port.stop.changed() => false,
    };
    connection.as_mut().graceful_shutdown();
    let is_busy = handle.update(|usage| usage.is_busy()) == Some(true);
    let limit = if is_busy && !is_stalled { STALL_TIMEOUT } else { CLOSE_TIMEOUT };
    let _ = timeout(limit, connection).await;
}

/// HTTP/1 and HTTP/2, with small buffers.
fn http_builder() -> Builder<TokioExecutor> {
    let mut builder = Builder::new(TokioExecutor::new());
    // Without `writev`, an answer is copied into a buffer that then stays that large.
    builder.http1().max_buf_size(READ_BUFFER_BYTES).auto_date_header(false).writev(true);
    let mut h2 = builder.http2();
    h2.max_concurrent_streams(STREAMS).max_header_list_size(H2_HEAD_BYTES).max_send_buf_size(SEND_BUFFER_BYTES);
    // Streams that wait for memory must not use up the window of those that have it.
    h2.initial_stream_window_size(STREAM_WINDOW).initial_connection_window_size(STREAMS * STREAM_WINDOW);
    builder
}

async fn wait_until_stalled(handle: &ConnectionHandle) {
    while handle.update(|usage| has_stalled(usage)) == Some(false) {
        sleep(Duration::from_secs(1)).await;
    }
}

/// Whether the peer has been idle or silent for too long. A request in flight has a deadline of its own.
fn has_stalled(usage: &ConnectionUsage) -> bool {
    let limit = if usage.is_idle() { IDLE_TIMEOUT } else { STALL_TIMEOUT };
    !usage.is_busy() && usage.elapsed() > limit
}
