//! Accepts connections, and ends the ones that stall. hyper's own header timeout would also cut idle ones.

use std::convert::Infallible;
use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::response::Response;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::Request;
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite, BufReader, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::yield_now;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;
use tracing::{debug, warn};

use super::body::FREE_BYTES;
use super::replica::Replica;
use super::room::{Limits, Room, Seat, Usage};

const HANDSHAKE: Duration = Duration::from_secs(5);
/// For the rest of a request's head, and for taking an answer.
const STALL: Duration = Duration::from_secs(10);
/// The API server gives up an idle connection after 90 s, and has to be the one that closes it.
const IDLE: Duration = Duration::from_secs(120);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const READ_BUFFER_BYTES: usize = 32 * 1024;
const SOCKET_BUFFER_BYTES: usize = 12 * 1024;
const SEND_BUFFER_BYTES: usize = 16 * 1024;
const H2_HEAD_BYTES: u32 = 8 * 1024;
const STREAMS: u32 = 32;
const STREAM_WINDOW: u32 = 64 * 1024;
const BYTES_OF_REQUEST: usize = FREE_BYTES + STREAM_WINDOW as usize + H2_HEAD_BYTES as usize;

pub const WEBHOOK_LIMITS: Limits = Limits { connections: 1024, bytes: 40 << 20, bytes_of_request: BYTES_OF_REQUEST };
pub const ADMIN_LIMITS: Limits = Limits { connections: 192, bytes: 6 << 20, bytes_of_request: BYTES_OF_REQUEST };

/// How the connections of one listening socket are served.
#[derive(Clone)]
pub struct Port {
    pub router: Router,
    pub transport: Transport,
    pub room: Arc<Room>,
    /// The other port's, which takes file descriptors from the same supply.
    pub other_room: Arc<Room>,
    /// Each connection holds a clone until it ends.
    pub stop: watch::Receiver<bool>,
}

#[derive(Clone)]
pub enum Transport {
    /// With this replica's current settings.
    Tls(Arc<Replica>),
    Plain,
}

pub async fn accept(listener: TcpListener, mut port: Port) {
    let mut is_failing = false;
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = port.stop.changed() => return,
        };
        match accepted {
            Ok((stream, _)) => {
                let (mut stay, port) = (port.room.enter(), port.clone());
                let stream = Metered { stream, seat: stay.seat.clone(), has_written: false };
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        _ = &mut stay.evicted => {}
                        () = shake_hands_and_serve(stream, port) => {}
                    }
                    drop(stay);
                });
                is_failing = false;
                // Those that are in get their turn before the next one can push them out.
                yield_now().await;
            }
            // Usually the process is out of file descriptors, which stalled connections give back.
            Err(_) if port.room.evict_overdue() || port.other_room.evict_overdue() => yield_now().await,
            Err(error) => {
                if !std::mem::replace(&mut is_failing, true) {
                    warn!(%error, "cannot accept a connection; trying again");
                }
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn shake_hands_and_serve(stream: Metered, port: Port) {
    // Nagle's algorithm would add 40 ms to HTTP/2 answers.
    let _ = stream.stream.set_nodelay(true);
    let seat = stream.seat.clone();
    let Transport::Tls(replica) = &port.transport else { return Box::pin(serve_requests(stream, seat, port)).await };
    let Some(config) = replica.tls.load_full() else { return };
    // rustls reads 4 KiB at a time, which would be several system calls for one Pod.
    let stream = BufReader::with_capacity(SOCKET_BUFFER_BYTES, stream);
    let handshake = TlsAcceptor::from(config).accept_with(stream, |tls| tls.set_buffer_limit(Some(SEND_BUFFER_BYTES)));
    match timeout(HANDSHAKE, handshake).await.unwrap_or_else(|late| Err(late.into())) {
        Ok(stream) => {
            seat.update(|usage| usage.is_h2 = stream.get_ref().1.alpn_protocol() == Some(b"h2"));
            Box::pin(serve_requests(stream, seat, port)).await;
        }
        Err(error) => {
            replica.metrics.failed_handshakes.inc();
            debug!(%error, "a TLS handshake failed");
        }
    }
}

async fn serve_requests(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, seat: Seat, mut port: Port) {
    let service = service_fn(|request: Request<Incoming>| {
        let declared = request.body().size_hint().lower().try_into().unwrap_or_default();
        let (mut in_flight, router) = (InFlight::begin(&seat), port.router.clone());
        async move {
            let response = router.oneshot(request).await?;
            in_flight.freed = if response.status().is_success() { declared } else { 0 };
            Ok::<_, Infallible>(counted(response, &in_flight.seat).await)
        }
    });
    let mut builder = Builder::new(TokioExecutor::new());
    // Without `writev`, an answer is copied into a buffer that then stays that large.
    builder.http1().max_buf_size(READ_BUFFER_BYTES).auto_date_header(false).writev(true);
    let mut h2 = builder.http2();
    h2.max_concurrent_streams(STREAMS).max_header_list_size(H2_HEAD_BYTES).max_send_buf_size(SEND_BUFFER_BYTES);
    // Streams that wait for memory must not use up the window of those that have it.
    h2.initial_stream_window_size(STREAM_WINDOW).initial_connection_window_size(STREAMS * STREAM_WINDOW);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    let is_stalled = tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = stalled(&seat) => true,
        _ = port.stop.changed() => false,
    };
    connection.as_mut().graceful_shutdown();
    let is_busy = seat.update(|usage| usage.is_busy()) == Some(true);
    let _ = timeout(if is_stalled || !is_busy { Duration::from_secs(1) } else { STALL }, connection).await;
}

/// Returns once the peer has been idle or silent for too long. A request in flight has a deadline of its own.
async fn stalled(seat: &Seat) {
    let is_late =
        |usage: &mut Usage| !usage.is_busy() && usage.elapsed() > if usage.is_waited_for() { STALL } else { IDLE };
    while seat.update(is_late) == Some(false) {
        sleep(Duration::from_secs(1)).await;
    }
}

struct InFlight {
    seat: Seat,
    freed: usize,
}

impl InFlight {
    fn begin(seat: &Seat) -> InFlight {
        seat.update(Usage::begin_request);
        InFlight { seat: seat.clone(), freed: 0 }
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        self.seat.update(|usage| usage.end_request(self.freed));
    }
}

/// An answer that counts against its connection until its last byte is written.
struct Unsent {
    bytes: Bytes,
    seat: Seat,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Unsent {
    fn drop(&mut self) {
        self.seat.update(|usage| usage.end_answer(self.bytes.len()));
    }
}

async fn counted(response: Response, seat: &Seat) -> Response {
    if response.body().size_hint().lower() == 0 {
        return response;
    }
    let (head, body) = response.into_parts();
    // Every answer is in memory already.
    let bytes = body.collect().await.unwrap_or_default().to_bytes();
    seat.update(|usage| usage.begin_answer(bytes.len()));
    Response::from_parts(head, Body::from(Bytes::from_owner(Unsent { bytes, seat: seat.clone() })))
}

/// A socket whose incoming bytes count against its connection, be they a handshake, a head or a body.
struct Metered {
    stream: TcpStream,
    seat: Seat,
    has_written: bool,
}

impl AsyncRead for Metered {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.stream.poll_read_ready(context))?;
        if self.seat.is_room_being_made() {
            // The evicted tasks are due to run, and end as soon as they do.
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        self.seat.update(|usage| usage.has_read(buffer.filled().len() - before));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Metered {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if !std::mem::replace(&mut self.has_written, true) {
            self.seat.update(|usage| usage.has_had_reply = true);
        }
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
