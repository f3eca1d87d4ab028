//! As much HTTP as one request on one connection needs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::model::ByteSize;

const HEAD_LIMIT: ByteSize = ByteSize::kib(64);
const BODY_LIMIT: ByteSize = ByteSize::mib(32);
/// For the whole request, so that a client cannot hold a thread by sending slowly.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);

/// Why a request is refused.
pub struct Rejection {
    pub status: &'static str,
    pub reason: String,
}

impl Rejection {
    /// A malformed request.
    pub fn bad(reason: impl Into<String>) -> Self {
        Self {
            status: "400 Bad Request",
            reason: reason.into(),
        }
    }

    fn too_large() -> Self {
        Self {
            status: "413 Content Too Large",
            reason: format!("it is over the limit of {BODY_LIMIT}"),
        }
    }
}

impl From<io::Error> for Rejection {
    fn from(error: io::Error) -> Self {
        Self::bad(format!("it is incomplete ({error})"))
    }
}

/// Reads from a stream until a deadline.
struct TimedReader<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for TimedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(left) = self.deadline.checked_duration_since(Instant::now()) else {
            return Err(io::ErrorKind::TimedOut.into());
        };
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

/// One request, and its reply.
pub struct Exchange<'a> {
    stream: &'a TcpStream,
    reader: BufReader<TimedReader<'a>>,
    headers: Vec<(String, String)>,
}

impl<'a> Exchange<'a> {
    /// The request's time limit starts here.
    pub fn new(stream: &'a TcpStream) -> Self {
        let deadline = Instant::now() + REQUEST_TIMEOUT;
        Self {
            stream,
            reader: BufReader::new(TimedReader { stream, deadline }),
            headers: Vec::new(),
        }
    }

    /// Reads the head, and returns the method. `None` if the client sent nothing.
    pub fn method(&mut self) -> Result<Option<String>, Rejection> {
        if !self.reader.fill_buf().is_ok_and(|first| !first.is_empty()) {
            return Ok(None);
        }
        let mut head = Vec::new();
        let mut limited = self.reader.by_ref().take(HEAD_LIMIT.0);
        loop {
            let length = limited.read_until(b'\n', &mut head)?;
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&head) {
                Ok(httparse::Status::Partial) if length > 0 => {}
                Ok(httparse::Status::Complete(_)) => {
                    for header in request.headers {
                        let value = String::from_utf8_lossy(header.value).trim().to_owned();
                        self.headers.push((header.name.to_lowercase(), value));
                    }
                    return Ok(request.method.map(str::to_owned));
                }
                _ => return Err(Rejection::bad("it is not HTTP")),
            }
        }
    }

    /// The values of a header, whose name is in lower case.
    pub fn headers<'b>(&'b self, name: &'b str) -> impl Iterator<Item = &'b str> {
        self.headers
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    /// Reads the body, after `method`.
    pub fn body(&mut self) -> Result<Vec<u8>, Rejection> {
        let is_chunked = self
            .headers("transfer-encoding")
            .any(|coding| coding.eq_ignore_ascii_case("chunked"));
        let length = self.headers("content-length").next().unwrap_or("0");
        let Ok(length) = length.parse::<u64>() else {
            return Err(Rejection::bad("its Content-Length is not a number"));
        };
        if length > BODY_LIMIT.0 {
            return Err(Rejection::too_large());
        }
        if self.headers("expect").next().is_some() {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        if is_chunked {
            return self.read_chunks();
        }
        let mut body = Vec::new();
        self.read_more(&mut body, length)?;
        Ok(body)
    }

    fn read_chunks(&mut self) -> Result<Vec<u8>, Rejection> {
        let mut body = Vec::new();
        loop {
            let mut line = Vec::new();
            let mut limited = self.reader.by_ref().take(HEAD_LIMIT.0);
            limited.read_until(b'\n', &mut line)?;
            match httparse::parse_chunk_size(&line) {
                Ok(httparse::Status::Complete((_, 0))) => return Ok(body),
                Ok(httparse::Status::Complete((_, length))) => self.read_more(&mut body, length)?,
                _ => return Err(Rejection::bad("its chunks are malformed")),
            }
            self.reader.read_exact(&mut [0; 2])?;
        }
    }

    fn read_more(&mut self, body: &mut Vec<u8>, length: u64) -> Result<(), Rejection> {
        if length > BODY_LIMIT.0 - body.len() as u64 {
            return Err(Rejection::too_large());
        }
        let received = self.reader.by_ref().take(length).read_to_end(body)?;
        if (received as u64) < length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(())
    }

    /// `extra` holds whole header lines.
    pub fn reply(&mut self, status: &str, extra: &str, text: &str) {
        let response = format!(
            "HTTP/1.1 {status}\r\n{extra}Content-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n{text}",
            text.len()
        );
        let _ = self.stream.write_all(response.as_bytes());
        let _ = self.stream.shutdown(std::net::Shutdown::Write);
    }

    /// Closing with bytes unread would reset the connection, and the reply could be lost.
    pub fn drain(mut self) {
        self.reader.get_mut().deadline = Instant::now() + Duration::from_secs(2);
        let _ = io::copy(&mut self.reader, &mut io::sink());
    }
}

#[cfg(test)]
mod tests {
    use std::net::{Ipv4Addr, Shutdown, TcpListener};

    use super::*;

    /// The body of a POST that continues with `rest`, or the reason why it is refused.
    fn receive(rest: &str) -> String {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        write!(client, "POST / HTTP/1.1\r\n{rest}").unwrap();
        client.shutdown(Shutdown::Write).unwrap();
        let (stream, _) = listener.accept().unwrap();
        let mut exchange = Exchange::new(&stream);
        match exchange.method().and_then(|_| exchange.body()) {
            Ok(body) => String::from_utf8(body).unwrap(),
            Err(rejection) => rejection.reason,
        }
    }

    #[test]
    fn a_body_is_read_by_its_length() {
        for (rest, expected) in [
            ("\r\n", ""),
            ("CONTENT-LENGTH:  2 \r\n\r\nabc", "ab"),
            (
                "Content-Length: 4\r\n\r\nabc",
                "it is incomplete (unexpected end of file)",
            ),
            (
                "Content-Length: x\r\n\r\n",
                "its Content-Length is not a number",
            ),
            (
                "Content-Length: 33554433\r\n\r\n",
                &Rejection::too_large().reason,
            ),
            ("Content-Length: 2\r\n", "it is not HTTP"),
        ] {
            assert_eq!(receive(rest), expected, "{rest:?}");
        }
    }

    #[test]
    fn chunks_are_joined() {
        for (chunks, expected) in [
            ("2\r\nab\r\n1\r\nc\r\n0\r\n\r\n", "abc"),
            ("2\r\nab\r\n", "its chunks are malformed"),
            ("x\r\n", "its chunks are malformed"),
            ("1\r\na\r\n2000000\r\n", &Rejection::too_large().reason),
        ] {
            let rest = format!("Transfer-Encoding: Chunked\r\n\r\n{chunks}");
            assert_eq!(receive(&rest), expected, "{chunks:?}");
        }
    }
}
