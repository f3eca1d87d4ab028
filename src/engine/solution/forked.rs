//! Runs a script by forking an interpreter that has already started, since starting one takes far
//! longer than solving a small input.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::helper::Helper;
use crate::cache::Cache;
use crate::model::{Cancel, lock};
use crate::process::{self, Streams};

/// How a forked script ended.
pub enum Forked {
    /// With the time that it took, which is zero if a server had to start.
    Output(Vec<u8>, Duration),
    /// With a description of the place, which is the same for each error of one kind there.
    Failed(Vec<u8>),
}

/// The servers of one script: one for each thread that needs it at the same time.
pub struct ForkServers {
    idle: Mutex<Vec<ForkServer>>,
    cache: Cache,
    cancel: Cancel,
}

impl ForkServers {
    /// `None` if the helper's language has no such server.
    pub fn new(helper: &Helper, cache: &Cache, cancel: &Cancel) -> Option<Self> {
        let request = helper.request(&[], cache.path());
        helper.program.fork_server(request)?;
        Some(Self {
            idle: Mutex::default(),
            cache: cache.clone(),
            cancel: cancel.clone(),
        })
    }

    /// `None` if anything else went wrong: an ordinary run will then say what.
    pub fn run(&self, helper: &Helper, input: &[u8]) -> Option<Forked> {
        let idle = lock(&self.idle).pop();
        let started = idle.as_ref().map(|_| Instant::now());
        let mut server = idle.or_else(|| ForkServer::start(helper, &self.cache, &self.cancel))?;
        let (kind, reply) = server.run(input)?;
        let time = started.map_or(Duration::ZERO, |started| started.elapsed());
        lock(&self.idle).push(server);
        match kind.as_str() {
            "output" => Some(Forked::Output(reply, time)),
            "failed" => Some(Forked::Failed(reply)),
            _ => None,
        }
    }
}

/// One server. Dropping it ends it.
struct ForkServer {
    requests: PipeWriter,
    replies: BufReader<PipeReader>,
    stop: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl ForkServer {
    fn start(helper: &Helper, cache: &Cache, cancel: &Cancel) -> Option<Self> {
        let folder = cache.scratch().ok()?;
        let request = helper.request(&[], folder.path());
        let mut request = helper.program.fork_server(request)?;
        // The server limits the time of each run itself.
        request.bounds.wall = Duration::from_secs(24 * 3600);
        let (stdin, requests) = io::pipe().ok()?;
        let (replies, stdout) = io::pipe().ok()?;
        let stop = cancel.child();
        let shared_stop = stop.clone();
        let thread = thread::spawn(move || {
            let _ = process::run(request, Streams::new(stdin, stdout), &shared_stop);
            drop(folder);
        });
        Some(Self {
            requests,
            replies: BufReader::new(replies),
            stop,
            thread: Some(thread),
        })
    }

    /// Returns the reply, and its kind. The server's source describes them.
    fn run(&mut self, input: &[u8]) -> Option<(String, Vec<u8>)> {
        let request = [format!("{}\n", input.len()).as_bytes(), input].concat();
        self.requests.write_all(&request).ok()?;
        let mut heading = String::new();
        self.replies.read_line(&mut heading).ok()?;
        let (kind, length) = heading.trim_end().split_once(' ')?;
        let mut reply = vec![0; length.parse().ok()?];
        self.replies.read_exact(&mut reply).ok()?;
        Some((kind.to_owned(), reply))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        self.stop.cancel();
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
