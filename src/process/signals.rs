//! Signals to `judge` itself, and the names of those that end programs.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::{emulate_default_handler, signal_name};

use super::protocol::ExitReason;
use super::terminal;
use crate::files::wait_for_writes;
use crate::model::Cancel;

/// How long cancelled work may take to wind up, in case it is stuck on a read or a write.
const WIND_UP: Duration = Duration::from_secs(3);

static RECEIVED: OnceLock<i32> = OnceLock::new();
static IS_LENT: AtomicBool = AtomicBool::new(false);

/// Does `work`, during which Ctrl-C is meant for another program in the terminal.
pub fn ignoring_interrupts<T>(work: impl FnOnce() -> T) -> T {
    IS_LENT.store(true, Relaxed);
    let outcome = work();
    IS_LENT.store(false, Relaxed);
    outcome
}

/// Cancelled by Ctrl-C and its kin. From the first call on, those no longer kill at once.
pub fn interruption() -> Cancel {
    static INTERRUPTION: OnceLock<Cancel> = OnceLock::new();
    let listen = || {
        let cancel = Cancel::default();
        let mut wanted = vec![SIGINT, SIGTERM, SIGQUIT];
        wanted.extend((!is_ignored(SIGHUP)).then_some(SIGHUP));
        if let Ok(mut signals) = Signals::new(wanted) {
            let cancel = cancel.clone();
            thread::spawn(move || {
                if let Some(signal) = signals
                    .forever()
                    .find(|&signal| !IS_LENT.load(Relaxed) || ![SIGINT, SIGQUIT].contains(&signal))
                {
                    let _ = RECEIVED.set(signal);
                    cancel.cancel();
                    thread::sleep(WIND_UP);
                    die_if_interrupted();
                }
            });
        }
        cancel
    };
    INTERRUPTION.get_or_init(listen).clone()
}

/// Treats a reader that has left as the signal that it would be, if Rust did not ignore that.
pub fn note_closed_output() {
    let _ = RECEIVED.set(libc::SIGPIPE);
    interruption().cancel();
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Ends this process by the signal that interrupted it, so that a calling script stops too.
pub fn die_if_interrupted() {
    if let Some(&signal) = RECEIVED.get() {
        wait_for_writes();
        terminal::restore();
        let _ = emulate_default_handler(signal);
    }
}

/// What a fatal signal means, in plain words.
pub fn describe_signal(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV => "segmentation fault: a bad memory access, such as an index out of range",
        libc::SIGBUS => "bus error: a bad memory access",
        libc::SIGABRT => "aborted: a failed assertion, an uncaught exception or abort()",
        libc::SIGFPE => "arithmetic error, such as an integer division by zero",
        libc::SIGILL | libc::SIGTRAP => "illegal instruction: a trap, such as a missing return",
        libc::SIGKILL => "killed, by itself or by the system",
        libc::SIGPIPE => "wrote to a closed pipe",
        _ => "ended by a signal",
    };
    match signal_name(signal) {
        Some(name) => format!("{meaning} ({name})"),
        None => format!("{meaning} (signal {signal})"),
    }
}

/// What a fatal signal says of a program, for those who need not know its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crash {
    Trap,
    ClosedPipe,
    FileTooLarge,
    BadAccess,
    Other,
}

impl ExitReason {
    /// `None` unless a signal ended the program.
    pub fn crash(self) -> Option<Crash> {
        Some(match self {
            Self::Signalled(libc::SIGILL | libc::SIGTRAP) => Crash::Trap,
            Self::Signalled(libc::SIGPIPE) => Crash::ClosedPipe,
            Self::Signalled(libc::SIGXFSZ) => Crash::FileTooLarge,
            Self::Signalled(libc::SIGSEGV) => Crash::BadAccess,
            Self::Signalled(_) => Crash::Other,
            _ => return None,
        })
    }
}
