//! The messages between `judge` and a supervisor.

use std::ffi::{OsStr, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{ByteSize, Usage};

/// A command to run, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The program, then its arguments.
    pub command: Vec<OsString>,
    pub folder: OsString,
    /// An empty value removes the variable.
    pub environment: Vec<(OsString, OsString)>,
    pub bounds: Bounds,
    pub priority: Priority,
    /// Watch for a stack overflow, which a C program would report as a plain crash.
    pub trace: bool,
    /// The program reads the user's terminal.
    pub on_terminal: bool,
    /// It talks to another program, so a short wait for a reply does not count as sleeping.
    pub is_interactive: bool,
    /// The only files and folders that it may write in. `None` is all of them.
    pub writable: Option<Vec<OsString>>,
    /// The only files and folders that it may read. `None` is all of them.
    pub readable: Option<Vec<OsString>>,
    /// Whether it gets our own variables, besides those of `environment`.
    pub inherits_environment: bool,
}

impl Request {
    /// At normal priority, and with our own environment.
    pub fn new(
        command: impl IntoIterator<Item = impl Into<OsString>>,
        folder: &Path,
        bounds: Bounds,
    ) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            folder: folder.into(),
            environment: Vec::new(),
            bounds,
            priority: Priority::Normal,
            trace: false,
            on_terminal: false,
            is_interactive: false,
            writable: None,
            readable: None,
            inherits_environment: true,
        }
    }

    /// Sets a variable of its environment.
    pub fn set(&mut self, variable: &str, value: impl AsRef<OsStr>) {
        self.environment
            .push((variable.into(), value.as_ref().into()));
    }
}

/// Where the supervisor stops a program. Verdicts use the problem's limits, which may be lower.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    /// For stdout, if that is a file.
    pub output: Option<ByteSize>,
    pub stack: Option<ByteSize>,
}

impl Bounds {
    /// For compilers and helper programs.
    pub fn for_tool(wall: Duration) -> Self {
        Self {
            cpu: Duration::MAX,
            wall,
            memory: ByteSize::mib(4096),
            output: None,
            stack: None,
        }
    }

    /// Whether they are those of `for_tool`, with no limit on the CPU time.
    pub(super) fn are_for_tool(&self) -> bool {
        self.cpu == Duration::MAX
    }
}

/// A command's scheduling priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Priority {
    Normal,
    /// Gives way to normal work.
    Lowered,
    /// Uses only the time that nothing else wants.
    Idle,
    /// Normal at first, and idle if it turns out to be slow.
    Fading,
}

/// How a program ended, or why it was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitReason {
    Exited(i32),
    Signalled(i32),
    StackOverflow,
    OverCpu,
    OverWall,
    OverMemory,
    OverOutput,
    /// It got too little of the processor to be judged.
    Starved,
    Stopped,
}

/// What `judge` tells a supervisor.
#[derive(Serialize, Deserialize)]
pub enum Instruction {
    /// Comes with the program's stdin, stdout and stderr.
    Run(Request),
    Stop,
}

/// How a program ended, or the error number of why it did not start.
pub type Reply = Result<(ExitReason, Usage), i32>;

/// Sends a message, with open files.
pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
    let frame = [&(body.len() as u32).to_le_bytes(), body.as_slice()].concat();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let parts = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

/// Waits for a message, and the open files that come with it.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut parts = [IoSliceMut::new(&mut length)];
    let received = retry_on_intr(|| recvmsg(socket, &mut parts, &mut control, RecvFlags::empty()))?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, fds))
}
