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

    /// The script's output, and the time that it took, which is zero if a server had to start.
    /// `None` if anything went wrong: an ordinary run will then say what.
    pub fn run(&self, helper: &Helper, input: &[u8]) -> Option<(Vec<u8>, Duration)> {
        let idle = lock(&self.idle).pop();
        let started = idle.as_ref().map(|_| Instant::now());
        let mut server = idle.or_else(|| ForkServer::start(helper, &self.cache, &self.cancel))?;
        let output = server.run(input)?;
        let time = started.map_or(Duration::ZERO, |started| started.elapsed());
        lock(&self.idle).push(server);
        Some((output, time))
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

    /// A request and a reply are each a line with a length, and then that many bytes.
    fn run(&mut self, input: &[u8]) -> Option<Vec<u8>> {
        let request = [format!("{}\n", input.len()).as_bytes(), input].concat();
        self.requests.write_all(&request).ok()?;
        let mut length = String::new();
        self.replies.read_line(&mut length).ok()?;
        let mut output = vec![0; length.trim_end().parse().ok()?];
        self.replies.read_exact(&mut output).ok()?;
        Some(output)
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
