//! Judging one solution on many cases.

mod calibration;
mod cases;
mod draft;
mod incremental;
mod outcome;
#[cfg(test)]
mod tests;

pub use calibration::{TimeLimit, time_limit};
pub use cases::Judging;
pub use draft::judge_with_draft;
pub use outcome::Outcome;
