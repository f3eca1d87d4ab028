//! A `judge` that goes on running while the test acts.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{Folder, PATIENCE, text, wait_until};

pub struct Running {
    child: Child,
    lines: Receiver<String>,
    /// Every event so far.
    pub seen: Vec<Value>,
}

/// A process inherits which signals are ignored. `nohup` ignores the first of these, and a shell
/// ignores the others for a job in the background.
pub fn reset_signals(command: &mut Command) {
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
                libc::signal(signal, libc::SIG_DFL);
            }
            Ok(())
        });
    }
}

impl Folder {
    pub fn start(&self, arguments: &str) -> Running {
        Running::start(
            self.command(&format!("{arguments} --json"))
                .stdin(Stdio::piped()),
        )
    }

    /// Returns once the first run has ended.
    pub fn watch(&self, arguments: &str) -> Running {
        let mut running = self.start(&format!("watch {arguments}"));
        running.until("idle");
        running
    }
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        reset_signals(command);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            lines,
            seen: Vec::new(),
        }
    }

    #[track_caller]
    pub fn until(&mut self, name: &str) -> Value {
        loop {
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|error| panic!("no `{name}` ({error}) after {:#?}", self.seen));
            let event: Value = serde_json::from_str(&line).expect(&line);
            self.seen.push(event.clone());
            if event["event"] == name {
                return event;
            }
        }
    }

    /// The results of one profile since the `from`th event, such as "a:AC b:WA".
    pub fn results(&self, from: usize, profile: &str) -> String {
        let results = self.seen[from..]
            .iter()
            .filter(|event| event["event"] == "result" && event["profile"] == profile);
        results
            .map(|event| format!("{}:{}", text(event, "problem"), text(event, "verdict")))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The very next run gives these results, and no others.
    #[track_caller]
    pub fn next_is(&mut self, expected: &str) {
        let from = self.seen.len();
        self.until("idle");
        assert_eq!(
            self.results(from, "judge"),
            expected,
            "{:#?}",
            &self.seen[from..]
        );
    }

    /// Some run gives this result. Those before it may be of a change that was not complete.
    #[track_caller]
    pub fn settles_on(&mut self, expected: &str) {
        loop {
            let from = self.seen.len();
            self.until("idle");
            if self
                .results(from, "judge")
                .split(' ')
                .any(|result| result == expected)
            {
                return;
            }
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(keys.as_bytes())
            .unwrap();
    }

    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn exit(&mut self) -> ExitStatus {
        wait_until("judge exits", || self.child.try_wait().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
