//! As much HTTP as one request on one connection needs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::model::ByteSize;

const HEAD_LIMIT: ByteSize = ByteSize::kib(64);
const BODY_LIMIT: ByteSize = ByteSize::mib(32);
/// For the whole request, so that a client cannot hold a thread by dripping bytes.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);

/// Why a request gets no further.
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
        Self::bad(format!("it did not arrive whole ({error})"))
    }
}

struct Timed<'a>(&'a TcpStream, Instant);

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self
            .1
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        self.0.set_read_timeout(Some(left))?;
        self.0.read(buffer)
    }
}

/// One request, and its reply.
pub struct Exchange<'a> {
    stream: &'a TcpStream,
    reader: BufReader<Timed<'a>>,
    headers: Vec<(String, String)>,
}

impl<'a> Exchange<'a> {
    /// Starts the clock.
    pub fn new(stream: &'a TcpStream) -> Self {
        Self {
            stream,
            reader: BufReader::new(Timed(stream, Instant::now() + REQUEST_TIMEOUT)),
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
                    let pair = |header: &httparse::Header| {
                        (
                            header.name.to_lowercase(),
                            String::from_utf8_lossy(header.value).trim().to_owned(),
                        )
                    };
                    self.headers = request.headers.iter().map(pair).collect();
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
            .filter(move |header| header.0 == name)
            .map(|header| header.1.as_str())
    }

    /// Reads the body, after `method`.
    pub fn body(&mut self) -> Result<Vec<u8>, Rejection> {
        let is_chunked = self
            .headers("transfer-encoding")
            .any(|coding| coding.eq_ignore_ascii_case("chunked"));
        let length = self
            .headers("content-length")
            .next()
            .map_or(Ok(0), str::parse::<u64>);
        let length = length.map_err(|_| Rejection::bad("its Content-Length is no number"))?;
        if length > BODY_LIMIT.0 {
            return Err(Rejection::too_large());
        }
        if self.headers("expect").next().is_some() {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let mut body = Vec::new();
        if !is_chunked {
            self.read_more(&mut body, length)?;
            return Ok(body);
        }
        loop {
            let mut line = Vec::new();
            self.reader
                .by_ref()
                .take(HEAD_LIMIT.0)
                .read_until(b'\n', &mut line)?;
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
        match self.reader.by_ref().take(length).read_to_end(body)? as u64 == length {
            true => Ok(()),
            false => Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
        }
    }

    /// `extra` holds whole header lines.
    pub fn reply(&mut self, status: &str, extra: &str, text: &str) {
        let head = format!(
            "HTTP/1.1 {status}\r\n{extra}Content-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: close",
            text.len()
        );
        let _ = self
            .stream
            .write_all(format!("{head}\r\n\r\n{text}").as_bytes());
        let _ = self.stream.shutdown(std::net::Shutdown::Write);
    }

    /// Closing with bytes unread would reset the connection, and the reply could be lost.
    pub fn drain(mut self) {
        self.reader.get_mut().1 = Instant::now() + Duration::from_secs(2);
        let _ = io::copy(&mut self.reader, &mut io::sink());
    }
}
