//! Hands a command to a supervisor, and waits for the result.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};

use super::protocol::{self, ExitReason, Instruction, Reply, Request};
use super::signals::describe_signal;
use super::supervisor;
use crate::model::{Cancel, Cancelled, Capture, Usage, lock, show_duration};

/// A command that has run.
#[derive(Debug)]
pub struct Execution {
    pub exit: ExitReason,
    pub usage: Usage,
    /// Its stderr and stdout, where `Streams` did not redirect them.
    pub stderr: Capture,
    /// For an interactive program: an upper bound on the bytes that it wrote, if the system counts.
    pub written: Option<u64>,
}

impl Execution {
    /// Whether it exited with 0.
    pub fn succeeded(&self) -> bool {
        self.exit == ExitReason::Exited(0)
    }

    /// How a helper program ended, to follow its name in a sentence.
    pub fn describe_exit(&self) -> String {
        match self.exit {
            ExitReason::Exited(code) => format!("exited with code {code}"),
            ExitReason::Signalled(signal) => format!("crashed: {}", describe_signal(signal)),
            ExitReason::StackOverflow => "crashed: stack overflow".to_owned(),
            ExitReason::OverCpu | ExitReason::OverWall => format!(
                "hung, and was stopped after {}; \
                 if it only needs longer, raise `helper_time_limit`",
                show_duration(self.usage.wall)
            ),
            ExitReason::OverMemory => format!("was stopped at {} of memory", self.usage.memory),
            ExitReason::OverOutput => "printed too much, and was stopped".to_owned(),
            ExitReason::Starved | ExitReason::Stopped => "was stopped".to_owned(),
        }
    }
}

/// An absent stdin is empty, and an absent stdout or stderr is captured.
#[derive(Default)]
pub struct Streams {
    pub stdin: Option<OwnedFd>,
    pub stdout: Option<OwnedFd>,
    pub stderr: Option<OwnedFd>,
}

impl Streams {
    /// With stderr captured.
    pub fn new(stdin: impl Into<OwnedFd>, stdout: impl Into<OwnedFd>) -> Self {
        Self {
            stdin: Some(stdin.into()),
            stdout: Some(stdout.into()),
            stderr: None,
        }
    }

    /// With stdout alone going to a file.
    pub fn to(stdout: File) -> Self {
        Self {
            stdout: Some(stdout.into()),
            ..Self::default()
        }
    }
}

/// Runs a command to its end. When this returns, none of its processes is left.
pub fn run(request: Request, streams: Streams, cancel: &Cancel) -> Result<Execution> {
    cancel.check()?;
    let execution = run_until_stopped(request, streams, cancel)?;
    match execution.exit {
        ExitReason::Stopped => Err(Cancelled.into()),
        _ => Ok(execution),
    }
}

/// As `run`, but a cancelled command is a result and not an error.
pub fn run_until_stopped(request: Request, streams: Streams, stop: &Cancel) -> Result<Execution> {
    // Starting a supervisor costs more than running a small case, so they are kept.
    static IDLE: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

    let program = PathBuf::from(request.command.first().cloned().unwrap_or_default());
    let idle = lock(&IDLE).pop().and_then(Supervisor::if_alive);
    let supervisor = match idle {
        Some(supervisor) => supervisor,
        None => Supervisor::start().context("cannot start a process")?,
    };
    let written_before = if request.is_interactive {
        supervisor.bytes_written()
    } else {
        None
    };
    let (reply, stderr) = supervisor
        .execute(request, streams, stop)
        .with_context(|| format!("lost the process that supervised {}", program.display()))?;
    let written = written_before.and_then(|before| Some(supervisor.bytes_written()? - before));
    lock(&IDLE).push(supervisor);
    let (exit, usage) = reply
        .map_err(io::Error::from_raw_os_error)
        .with_context(|| format!("cannot start {}", program.display()))?;
    ensure!(exit != ExitReason::Starved, too_busy(usage));
    Ok(Execution {
        exit,
        usage,
        stderr,
        written,
    })
}

fn bytes_written(process: &str) -> Option<u64> {
    let counts = std::fs::read_to_string(format!("/proc/{process}/io")).ok()?;
    counts
        .lines()
        .find_map(|line| line.strip_prefix("wchar: ")?.parse().ok())
}

/// Whether an `Execution` can say how much was written.
pub fn counts_writes() -> bool {
    bytes_written("self").is_some()
}

/// What to say when a program has waited so long for a core that its time means nothing.
pub fn too_busy(usage: Usage) -> String {
    format!(
        "the machine is too busy to tell: a program got {} of CPU time in {}; close \
         some programs, and try again",
        show_duration(usage.cpu),
        show_duration(usage.wall)
    )
}

struct Supervisor {
    socket: UnixStream,
    process: Child,
}

impl Supervisor {
    fn start() -> io::Result<Self> {
        // This path still works after an upgrade has replaced the binary.
        let own_binary = if cfg!(target_os = "linux") {
            PathBuf::from("/proc/self/exe")
        } else {
            std::env::current_exe()?
        };
        let (socket, far_end) = UnixStream::pair()?;
        let process = Command::new(own_binary)
            .arg0("judge")
            .arg(supervisor::ARGUMENT)
            .env_remove("OLDPWD")
            .current_dir("/")
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // In a group of its own, it survives a signal to the group and can clean up.
            .process_group(0)
            .spawn()?;
        Ok(Self { socket, process })
    }

    fn if_alive(mut self) -> Option<Self> {
        matches!(self.process.try_wait(), Ok(None)).then_some(self)
    }

    /// The count includes what its finished children wrote.
    fn bytes_written(&self) -> Option<u64> {
        bytes_written(&self.process.id().to_string())
    }

    fn execute(
        &self,
        request: Request,
        streams: Streams,
        stop: &Cancel,
    ) -> io::Result<(Reply, Capture)> {
        let (pipe, pipe_end) = io::pipe()?;
        ioctl_fionbio(&pipe, true)?;
        let stopping = stop.pipe()?;
        let stdin = match streams.stdin {
            Some(stdin) => stdin,
            None => File::open("/dev/null")?.into(),
        };
        let Streams { stdout, stderr, .. } = streams;
        let fds = [
            stdin.as_fd(),
            stdout.as_ref().map_or(pipe_end.as_fd(), AsFd::as_fd),
            stderr.as_ref().map_or(pipe_end.as_fd(), AsFd::as_fd),
        ];
        protocol::send(&self.socket, &Instruction::Run(request), &fds)?;
        // Whoever reads the other end of these must see the end of the stream. `pipe_end` stays
        // open, so that the program's exit wakes this thread once and not twice.
        drop((stdin, stdout, stderr));
        self.wait_for_reply(&pipe, &stopping)
    }

    /// Meanwhile captures what comes through `pipe`, and stops the program if `stopping` closes.
    fn wait_for_reply(
        &self,
        pipe: &PipeReader,
        stopping: &PipeReader,
    ) -> io::Result<(Reply, Capture)> {
        let mut capture = Capture::default();
        let mut stop_sent = false;
        loop {
            let mut fds = [self.socket.as_fd(), pipe.as_fd(), stopping.as_fd()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            let watched = if stop_sent { 2 } else { 3 };
            retry_on_intr(|| poll(&mut fds[..watched], None))?;
            let [replied, printed, stopped] = fds.map(|fd| !fd.revents().is_empty());
            if printed {
                read_available(pipe, &mut capture);
            } else if replied {
                let (reply, _) = protocol::receive(&self.socket)?;
                return Ok((reply, capture));
            }
            if stopped {
                protocol::send(&self.socket, &Instruction::Stop, &[])?;
                stop_sent = true;
            }
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

fn read_available(mut pipe: &PipeReader, capture: &mut Capture) {
    let mut chunk = [0; 64 << 10];
    if let Ok(length) = pipe.read(&mut chunk) {
        capture.push(&chunk[..length]);
    }
}
