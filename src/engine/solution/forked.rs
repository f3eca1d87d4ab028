//! A script that is run by forking an interpreter which has already started, since starting one takes
//! far longer than a small input does.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::helper::Helper;
use crate::cache::Cache;
use crate::model::Cancel;
use crate::process::{self, Streams};

/// One server. Dropping it ends it.
pub struct ForkServer {
    requests: PipeWriter,
    replies: BufReader<PipeReader>,
    stop: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl ForkServer {
    /// `None` if the helper's language has none.
    pub fn start(helper: &Helper, cache: &Cache, cancel: &Cancel) -> Option<Self> {
        let folder = cache.scratch().ok()?;
        let mut request = helper
            .program
            .fork_server(helper.request(&[], folder.path()))?;
        // The server bounds the time of each run itself.
        request.bounds.wall = Duration::from_secs(24 * 3600);
        let ((stdin, requests), (replies, stdout), stop) =
            (io::pipe().ok()?, io::pipe().ok()?, cancel.child());
        let shared_stop = stop.clone();
        let thread = thread::spawn(move || {
            drop((
                process::run(request, Streams::new(stdin, stdout), &shared_stop),
                folder,
            ))
        });
        Some(Self {
            requests,
            replies: BufReader::new(replies),
            stop,
            thread: Some(thread),
        })
    }

    /// The script's output. `None` if anything went wrong, which an ordinary run will explain.
    pub fn run(&mut self, input: &[u8]) -> Option<Vec<u8>> {
        self.requests
            .write_all(&[format!("{}\n", input.len()).as_bytes(), input].concat())
            .ok()?;
        let mut length = String::new();
        self.replies.read_line(&mut length).ok()?;
        let mut output = vec![0; length.trim_end().parse().ok()?];
        self.replies.read_exact(&mut output).ok().map(|()| output)
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        self.stop.cancel();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
