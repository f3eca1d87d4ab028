//! Running one command under limits, and cancelling it. All platform code lives here.
//!
//! Commands are started by a supervisor: this same binary, executed again. It is small, so a
//! program's peak memory is its own, and it ends every descendant even if `judge` is killed.

mod cancel;
mod disk;
mod limits;
mod locking;
mod protocol;
mod run;
mod signals;
mod supervisor;
mod terminal;
mod trace;
mod tree;

pub use cancel::{Cancel, Cancelled, is_cancelled};
pub use disk::is_full;
pub use locking::lock;
pub use protocol::{Bounds, Ending, Priority, Request};
pub use run::{Execution, Streams, run, run_until_stopped};
pub use signals::{describe_signal, die_if_interrupted, interruption, note_closed_output};
pub use supervisor::supervise_if_asked;
pub use terminal::{KeyMode, terminal_size};
