//! Running one command under limits, and cancelling it. Nearly all platform code is here.
//!
//! Commands are started by a supervisor: this same binary, executed again. It is small, so a
//! program's peak memory is its own, and it ends every descendant even if `judge` is killed.

mod clipboard;
mod clock;
mod command;
mod confine;
mod disk;
mod disposition;
mod inherited;
mod isolate;
mod keyboard;
mod limits;
mod own_streams;
mod protocol;
mod run;
mod signals;
mod supervisor;
mod terminal;
mod trace;
mod tree;

pub use clipboard::copy_to_clipboard;
pub use command::run_in_terminal;
pub use confine::{can_confine, temporary_folders};
pub use disk::{is_full, make_executable};
pub use inherited::{blame_inherited_limit, blame_memory_limit, stack_ceiling};
pub use keyboard::{KeyCode, Typed, keys};
pub use limits::cores;
pub use own_streams::{outlet, own_stdin};
pub use protocol::{Bounds, ExitReason, Priority, Request};
pub use run::{Execution, Streams, counts_writes, run, run_until_stopped, too_busy};
pub use signals::{Crash, describe_signal, die_if_interrupted, interruption, note_closed_output};
pub use supervisor::supervise_if_asked;
pub use terminal::{KeyMode, terminal_size};

/// Whether file events say that a file was closed.
pub const REPORTS_CLOSING: bool = cfg!(target_os = "linux");
/// Whether a compiler on `PATH` may be a shim that starts a different compiler, as Apple's are.
pub const HAS_SHIMS: bool = cfg!(not(target_os = "linux"));
/// Whether programs are ELF files, which hold their own line tables.
pub const IS_ELF: bool = cfg!(target_os = "linux");

/// The local date, such as 2025-01-31.
pub fn today() -> String {
    jiff::ZonedDateTime::now().date().to_string()
}
