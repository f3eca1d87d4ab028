//! Running a solution on the inputs that a jury would write.
//!
//! `limits` finds what makes the inputs, `probes` makes them, `validators` filters them, and `runs`
//! runs both builds on each. `rows` sums up the runs, `answers` adds a short stress test, and
//! `conclusion` joins the two.

mod answers;
mod conclusion;
mod limits;
mod probes;
mod rows;
mod runs;
mod validators;

pub use conclusion::conclude;
pub use limits::{UnknownLimits, add_statement, check_knows_limits, is_interactive};
pub use runs::run_all;
