//! Counts a connection's bytes, requests and answers against its limits.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use axum::body::{Body, HttpBody};
use axum::response::Response;
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::connection_limiter::ConnectionHandle;
use super::connection_usage::ConnectionUsage;

/// A request that counts against its connection until this is dropped.
pub struct RequestInFlight {
    pub handle: ConnectionHandle,
    /// As much of its body as is known to have been read.
    pub freed_bytes: usize,
}

impl RequestInFlight {
    pub fn begin(handle: &ConnectionHandle) -> RequestInFlight {
        handle.update(ConnectionUsage::begin_request);
        RequestInFlight { handle: handle.clone(), freed_bytes: 0 }
    }
}

impl Drop for RequestInFlight {
    fn drop(&mut self) {
        self.handle.end_request(self.freed_bytes);
    }
}

/// An answer that counts against its connection until its last byte is written.
struct UnsentAnswer {
    bytes: Bytes,
    handle: ConnectionHandle,
}

impl AsRef<[u8]> for UnsentAnswer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for UnsentAnswer {
    fn drop(&mut self) {
        self.handle.update(|usage| usage.end_answer(self.bytes.len()));
    }
}

/// The same response, with its body as an `UnsentAnswer`.
pub async fn metered_response(response: Response, handle: &ConnectionHandle) -> Response {
    if response.body().size_hint().lower() == 0 {
        return response;
    }
    let (head, body) = response.into_parts();
    // Every answer is in memory already.
    let bytes = body.collect().await.unwrap_or_default().to_bytes();
    handle.update(|usage| usage.begin_answer(bytes.len()));
    Response::from_parts(head, Body::from(Bytes::from_owner(UnsentAnswer { bytes, handle: handle.clone() })))
}

/// A socket whose incoming bytes count against its connection, be they a handshake, a head or a body.
pub struct MeteredStream {
    stream: TcpStream,
    handle: ConnectionHandle,
    has_written: bool,
}

impl MeteredStream {
    pub fn new(stream: TcpStream, handle: ConnectionHandle) -> MeteredStream {
        MeteredStream { stream, handle, has_written: false }
    }
}

impl AsyncRead for MeteredStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.stream.poll_read_ready(context))?;
        let unread = || rustix::io::ioctl_fionread(&self.stream).unwrap_or_default() as usize;
        if !self.handle.may_read(context.waker(), unread) {
            return Poll::Pending;
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        self.handle.count_read(buffer.filled().len() - before);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for MeteredStream {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if !self.has_written {
            self.has_written = true;
            self.handle.update(|usage| usage.has_had_reply = true);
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
