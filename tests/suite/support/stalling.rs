//! Clients that open connections and never finish. The tests and a benchmark set them on their own server.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use rustls::{ClientConnection, StreamOwned};

use super::Server;

pub type Tls = StreamOwned<ClientConnection, TcpStream>;

pub fn head(length: usize) -> String {
    format!("POST /mutate HTTP/1.1\r\nhost: a\r\ncontent-length: {length}\r\n\r\n")
}

/// Discards whatever has arrived.
pub fn is_open(mut socket: &TcpStream) -> bool {
    socket.set_nonblocking(true).unwrap();
    let result = std::io::copy(&mut socket, &mut std::io::sink());
    result.is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
}

/// Sends as much as the server takes. It may hang up at any moment.
pub fn plain(port: u16, bytes: &[u8]) -> TcpStream {
    let mut socket = connect(port);
    let _ = socket.write_all(bytes);
    socket
}

pub fn over_tls(server: &Server, protocol: &str, bytes: &[u8]) -> Tls {
    let connection = ClientConnection::new(server.pki.tls(protocol, None).into(), "localhost".try_into().unwrap());
    let mut stream = StreamOwned::new(connection.unwrap(), connect(server.port));
    let _ = stream.conn.complete_io(&mut stream.sock);
    stream.sock.set_write_timeout(Some(Duration::from_millis(200))).unwrap();
    let _ = stream.write_all(bytes).and_then(|()| stream.flush());
    stream
}

fn connect(port: u16) -> TcpStream {
    let socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    socket.set_write_timeout(Some(Duration::from_secs(1))).unwrap();
    socket
}

const DATA: u8 = 0;
const HEADERS: u8 = 1;
const SETTINGS: u8 = 4;
const WINDOW_UPDATE: u8 = 8;
const END_HEADERS: u8 = 4;

fn h2_frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_be_bytes()[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat()
}

pub fn h2_greeting() -> Vec<u8> {
    [&b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"[..], &h2_frame(SETTINGS, 0, 0, &[])].concat()
}

/// Its kind and its payload.
pub fn read_h2_frame(stream: &mut dyn Read) -> std::io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 9];
    stream.read_exact(&mut head)?;
    let mut payload = vec![0; u16::from_be_bytes([head[1], head[2]]).into()];
    stream.read_exact(&mut payload)?;
    Ok((head[3], payload))
}

/// Opens this many requests on one connection, each with the start of a body.
pub fn unfinished_h2(server: &Server, streams: u32, body_bytes: usize) -> TcpStream {
    let mut connection = over_tls(server, "h2", &h2_greeting());
    // A client that sends before it is given its window is dropped at once, and so stalls nothing.
    while read_h2_frame(&mut connection).is_ok_and(|(kind, _)| kind != WINDOW_UPDATE) {}
    // In HPACK: POST, https, the path and the authority.
    let head = [&[0x83, 0x87, 0x04, 7][..], b"/mutate", &[0x01, 1], b"a"].concat();
    let mut bytes = Vec::new();
    for stream in (0..streams).map(|index| 2 * index + 1) {
        bytes.extend(h2_frame(HEADERS, END_HEADERS, stream, &head));
        vec![b' '; body_bytes].chunks(16_384).for_each(|chunk| bytes.extend(h2_frame(DATA, 0, stream, chunk)));
    }
    let _ = connection.write_all(&bytes).and_then(|()| connection.flush());
    connection.sock
}

/// The start of a TLS handshake whose first message never ends.
pub fn unfinished_handshake() -> Vec<u8> {
    let record = |payload: &[u8]| [&[0x16, 3, 1][..], &(payload.len() as u16).to_be_bytes(), payload].concat();
    let message = [&[1, 0, 0xff, 0xf0][..], &[0; 60_000]].concat();
    message.chunks(16_000).flat_map(record).collect()
}
