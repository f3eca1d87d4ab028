//! The supervisor: starts one program at a time, measures it, and leaves nothing of it behind.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::clock::{Clock, State};
use super::limits;
use super::protocol::{self, ExitReason, Instruction, Priority, Reply, Request};
use super::trace::Tracer;
use super::tree::{self, Reaped};
use crate::model::Usage;

/// Makes this binary a supervisor.
pub const ARGUMENT: &str = "--internal-supervisor";

/// An endless allocation grows by about 20 MiB in this time.
const SAMPLE_EVERY: Duration = Duration::from_millis(10);
/// Each sample of a compiler takes half a millisecond.
const SAMPLE_TOOLS_EVERY: Duration = Duration::from_millis(40);
const FADE_AFTER: Duration = Duration::from_millis(30);

/// Serves as a supervisor if this process was started as one.
pub fn supervise_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != ARGUMENT {
        return None;
    }
    // Serving ends with an error when `judge` has ended, for any reason.
    let _ = serve();
    tree::end_descendants();
    Some(ExitCode::SUCCESS)
}

fn serve() -> io::Result<()> {
    tree::adopt_orphans();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (child_signals, writer) = UnixStream::pair()?;
    child_signals.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(SIGCHLD, writer)?;
    // Caught and not ignored, since a program would inherit that a signal is ignored.
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    }
    loop {
        // A `Stop` here is for a program that ended just before it.
        let (Instruction::Run(request), fds) = protocol::receive(&socket)? else {
            continue;
        };
        let fds = fds.try_into().map_err(|_| io::ErrorKind::InvalidData)?;
        let reply: Reply = match Run::start(&request, fds) {
            Ok(run) => Ok(run.finish(&socket, &child_signals)?),
            Err(error) => Err(error.raw_os_error().unwrap_or(libc::EINVAL)),
        };
        protocol::send(&socket, &reply, &[])?;
    }
}

/// What a program had used by one moment.
struct Sample {
    taken: Instant,
    cpu: Duration,
    reads_and_writes: u64,
}

struct Run<'a> {
    request: &'a Request,
    pid: i32,
    started: Instant,
    /// Kept to watch its size.
    stdout: Option<File>,
    tracer: Tracer,
    clock: Clock,
    last_sample: Sample,
    /// Of the processes that have ended.
    usage: Usage,
}

impl<'a> Run<'a> {
    fn start(request: &'a Request, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Self> {
        let watched = match request.bounds.output {
            Some(_) => Some(File::from(stdout.try_clone()?)),
            None => None,
        };
        let mut command = request.to_command([stdout.as_fd(), stderr.as_fd()])?;
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        // The hook also forces a real fork. After a vfork, the program's peak memory would
        // start at this process's.
        // SAFETY: the supervisor has one thread, so the child may call anything.
        unsafe { command.pre_exec(limits::pre_exec_hook(request)) };
        let started = Instant::now();
        let pid = command.spawn()?.id() as i32;
        Ok(Self {
            request,
            pid,
            started,
            stdout: watched,
            tracer: Tracer::new(pid, request.bounds.stack),
            clock: Clock::default(),
            last_sample: Sample {
                taken: started,
                cpu: Duration::ZERO,
                reads_and_writes: 0,
            },
            usage: Usage::default(),
        })
    }

    fn finish(
        mut self,
        socket: &UnixStream,
        child_signals: &UnixStream,
    ) -> io::Result<(ExitReason, Usage)> {
        let exit = self.watch(socket, child_signals);
        self.usage.wall = self.started.elapsed();
        // Where orphans cannot be adopted, only the group leads to the program's children.
        tree::kill_group(self.pid);
        for reaped in tree::end_descendants() {
            self.account(&reaped);
        }
        self.usage.queued = self.clock.queued(self.usage.cpu);
        Ok((exit?, self.usage))
    }

    fn watch(
        &mut self,
        socket: &UnixStream,
        mut child_signals: &UnixStream,
    ) -> io::Result<ExitReason> {
        let interval = if self.request.bounds.are_for_tool() {
            SAMPLE_TOOLS_EVERY
        } else {
            SAMPLE_EVERY
        };
        let mut next_sample = self.started + interval;
        loop {
            let mut fds = [socket, child_signals].map(|fd| PollFd::new(fd, PollFlags::IN));
            let wait = next_sample.saturating_duration_since(Instant::now());
            let _ = poll(&mut fds, Timespec::try_from(wait).ok().as_ref());
            let must_stop = !fds[0].revents().is_empty();

            let _ = child_signals.read(&mut [0; 64]);
            if let Some(exit) = self.reap() {
                return Ok(exit);
            }
            if must_stop {
                protocol::receive::<Instruction>(socket)?;
                return Ok(ExitReason::Stopped);
            }
            if Instant::now() >= next_sample {
                if let Some(exit) = self.sample() {
                    return Ok(exit);
                }
                next_sample = Instant::now() + interval;
            }
        }
    }

    /// Collects the processes that have ended, and returns the program's exit if it is among them.
    fn reap(&mut self) -> Option<ExitReason> {
        while let Some(reaped) = tree::reap() {
            let status = reaped.status;
            if libc::WIFSTOPPED(status) {
                self.tracer.resume(status);
                continue;
            }
            self.account(&reaped);
            if reaped.pid != self.pid {
                continue;
            }
            if libc::WIFEXITED(status) {
                return Some(ExitReason::Exited(libc::WEXITSTATUS(status)));
            }
            return Some(match libc::WTERMSIG(status) {
                libc::SIGSEGV if self.tracer.saw_overflow() => ExitReason::StackOverflow,
                signal => ExitReason::Signalled(signal),
            });
        }
        None
    }

    fn account(&mut self, reaped: &Reaped) {
        self.usage.cpu += reaped.cpu;
        self.usage.memory = self.usage.memory.max(reaped.memory);
    }

    fn sample(&mut self) -> Option<ExitReason> {
        let bounds = self.request.bounds;
        let living = tree::measure(self.pid);
        self.usage.memory = self.usage.memory.max(living.memory);
        if self.request.priority == Priority::Fading && living.cpu >= FADE_AFTER {
            limits::make_idle(self.pid);
        }
        let cpu = self.usage.cpu + living.cpu;
        self.advance_clock(cpu);
        if living.memory > bounds.memory {
            Some(ExitReason::OverMemory)
        } else if self.printed_too_much() {
            Some(ExitReason::OverOutput)
        } else if cpu > bounds.cpu {
            Some(ExitReason::OverCpu)
        } else {
            self.clock.stop_reason(cpu, bounds.wall)
        }
    }

    fn printed_too_much(&self) -> bool {
        let (Some(stdout), Some(limit)) = (&self.stdout, self.request.bounds.output) else {
            return false;
        };
        stdout.metadata().is_ok_and(|file| file.len() > limit.0)
    }

    fn advance_clock(&mut self, cpu: Duration) {
        let reads_and_writes = if self.request.is_interactive {
            tree::reads_and_writes()
        } else {
            0
        };
        let sample = Sample {
            taken: Instant::now(),
            cpu,
            reads_and_writes,
        };
        let previous = std::mem::replace(&mut self.last_sample, sample);
        let state = if cpu > previous.cpu || tree::is_runnable() {
            State::Runnable
        } else if reads_and_writes != previous.reads_and_writes {
            State::Interacting
        } else if tree::is_parent_suspended() {
            State::Suspended
        } else {
            State::Blocked
        };
        self.clock.advance(previous.taken.elapsed(), state);
    }
}
