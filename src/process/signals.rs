//! Signals to `judge` itself, and the names of those that end programs.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::{emulate_default_handler, signal_name};

use super::disposition::is_ignored;
use super::protocol::ExitReason;
use super::terminal;
use crate::files::wait_for_writes;
use crate::model::Cancel;

/// How long cancelled work may take to stop, in case it is stuck on a read or a write.
const GRACE_PERIOD: Duration = Duration::from_secs(3);

static RECEIVED: OnceLock<i32> = OnceLock::new();
static IGNORES_KEYBOARD: AtomicBool = AtomicBool::new(false);

/// Does `work`, during which Ctrl-C is meant for another program in the terminal.
pub fn ignoring_interrupts<T>(work: impl FnOnce() -> T) -> T {
    IGNORES_KEYBOARD.store(true, Relaxed);
    let outcome = work();
    IGNORES_KEYBOARD.store(false, Relaxed);
    outcome
}

/// Cancelled by Ctrl-C and similar signals. After the first call, they do not kill us at once.
pub fn interruption() -> Cancel {
    static INTERRUPTION: OnceLock<Cancel> = OnceLock::new();
    INTERRUPTION.get_or_init(catch_signals).clone()
}

fn catch_signals() -> Cancel {
    let cancel = Cancel::default();
    let mut wanted = vec![SIGINT, SIGTERM, SIGQUIT];
    if !is_ignored(SIGHUP) {
        wanted.push(SIGHUP);
    }
    if let Ok(signals) = Signals::new(wanted) {
        let cancel = cancel.clone();
        thread::spawn(move || cancel_on_signal(signals, &cancel));
    }
    cancel
}

fn cancel_on_signal(mut signals: Signals, cancel: &Cancel) {
    for signal in &mut signals {
        if IGNORES_KEYBOARD.load(Relaxed) && matches!(signal, SIGINT | SIGQUIT) {
            continue;
        }
        let _ = RECEIVED.set(signal);
        cancel.cancel();
        thread::sleep(GRACE_PERIOD);
        die_if_interrupted();
    }
}

/// Treats a closed stdout as SIGPIPE, which Rust programs ignore.
pub fn note_closed_output() {
    let _ = RECEIVED.set(libc::SIGPIPE);
    interruption().cancel();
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

/// The kind of a fatal signal, for code that should not know signal numbers.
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
