//! Accepts connections on the loopback addresses, and stores what the extension sends.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::http::{Exchange, Rejection};
use super::receive::store;
use crate::model::{Event, lock};
use crate::problem::{CompanionProblem, find_workspace};
use crate::text::list;

/// The extension sends each problem to all of these.
const KNOWN_PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const EXTENSION_ORIGINS: [&str; 2] = ["chrome-extension://", "moz-extension://"];

/// Bound sockets, not yet served.
pub struct Listener {
    sockets: Vec<TcpListener>,
    port: u16,
}

impl Listener {
    /// With no port, the first known one that is free.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        /// A port that is free on one address is sometimes taken on the other.
        const ANY_PORT_TRIES: usize = 8;
        let ports = match port {
            None => KNOWN_PORTS.to_vec(),
            Some(0) => vec![0; ANY_PORT_TRIES],
            Some(port) => vec![port],
        };
        let mut cause = io::Error::from(ErrorKind::AddrInUse);
        for port in ports {
            match Self::bind_both(port) {
                Ok(listener) => return Ok(listener),
                Err(error) => cause = error,
            }
        }
        match port {
            Some(port) => bail!(
                "cannot listen on port {port}: {cause}; \
                 close the program that uses it, or choose another with --port"
            ),
            None => bail!(
                "cannot listen on any of Competitive Companion's ports ({}): {cause}; \
                 close a program that uses one, \
                 or choose another with --port and add it in the extension's options",
                list(KNOWN_PORTS)
            ),
        }
    }

    fn bind_both(port: u16) -> io::Result<Self> {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = first.local_addr()?.port();
        let mut sockets = vec![first];
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(second) => sockets.push(second),
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
            // This machine has no IPv6.
            Err(_) => {}
        }
        Ok(Self { sockets, port })
    }

    /// Serves in the background for as long as the process lives.
    pub fn serve(self, emit: impl Fn(Event) + Send + Sync + 'static) -> Arc<Server> {
        emit(Event::Listening { port: self.port });
        let server = Arc::new(Server {
            emit: Box::new(emit),
            storing: Mutex::new(()),
        });
        for socket in self.sockets {
            let server = server.clone();
            thread::spawn(move || server.accept_all(&socket));
        }
        server
    }
}

/// A running listener.
pub struct Server {
    emit: Box<dyn Fn(Event) + Send + Sync>,
    /// A contest's problems arrive together, and must not race for a name.
    storing: Mutex<()>,
}

impl Server {
    /// Waits until the problem that is being stored is complete, and then stores no more.
    pub fn close(&self) {
        std::mem::forget(self.storing.lock());
    }

    fn accept_all(self: Arc<Self>, socket: &TcpListener) {
        for stream in socket.incoming() {
            let server = self.clone();
            let spawned = stream
                .and_then(|stream| thread::Builder::new().spawn(move || server.answer(&stream)));
            if spawned.is_err() {
                // Out of files or threads, until some stalled client times out.
                thread::sleep(Duration::from_millis(50));
            }
        }
    }

    fn answer(&self, stream: &TcpStream) {
        let mut exchange = Exchange::new(stream);
        match receive(&mut exchange) {
            Ok(Some(task)) => self.store(&task),
            Ok(None) => {}
            Err(Rejection { status, reason }) => {
                exchange.reply(status, "", &reason);
                (self.emit)(Event::Warning(format!("refused a request: {reason}")));
            }
        }
        exchange.drain();
    }

    fn store(&self, task: &CompanionProblem) {
        let _guard = lock(&self.storing);
        // The settings are read each time, since they may have changed while we listened.
        let event = find_workspace()
            .and_then(|workspace| store(&workspace, task))
            .with_context(|| format!("cannot store the problem `{}`", task.name))
            .unwrap_or_else(|error| Event::error(&error));
        (self.emit)(event);
    }
}

/// Replies before anything is stored, since the extension gives up after half a second.
fn receive(exchange: &mut Exchange) -> Result<Option<CompanionProblem>, Rejection> {
    let Some(method) = exchange.method()? else {
        return Ok(None);
    };
    let allowed = cors_headers(exchange)?;
    if method != "POST" {
        let status = if method == "OPTIONS" {
            "200 OK"
        } else {
            "405 Method Not Allowed"
        };
        exchange.reply(status, &format!("{allowed}Allow: POST, OPTIONS\r\n"), "");
        return Ok(None);
    }
    let task = serde_json::from_slice(&exchange.body()?).map_err(|error| {
        Rejection::bad(format!(
            "it is not a problem from Competitive Companion ({error})"
        ))
    })?;
    exchange.reply("200 OK", &allowed, "");
    Ok(Some(task))
}

/// The header lines that let the extension read the reply. A web page's request is refused.
fn cors_headers(exchange: &Exchange) -> Result<String, Rejection> {
    for origin in exchange.headers("origin") {
        if !EXTENSION_ORIGINS.iter().any(|it| origin.starts_with(it)) {
            return Err(Rejection {
                status: "403 Forbidden",
                reason: format!(
                    "it came from a web page ({origin:.80}), and not from the extension"
                ),
            });
        }
    }
    let Some(origin) = exchange.headers("origin").next() else {
        return Ok(String::new());
    };
    Ok(format!(
        "Access-Control-Allow-Origin: {origin}\r\nAccess-Control-Allow-Methods: POST\r\n\
         Access-Control-Allow-Headers: *\r\n"
    ))
}
