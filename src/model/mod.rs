//! Plain data that every other module speaks in.

mod comparison;
mod event;
mod evidence;
mod units;
mod verdict;

pub use comparison::{Comparison, Mode, Tolerance};
pub use event::{
    CaseReport, Counterexample, Event, Growth, Listed, Progress, Subject, Summary, Verified,
};
pub use evidence::{Capture, Dialogue, Evidence, Line, Mismatch, Speaker, Window};
pub use units::{ByteSize, Limits, Usage, show_duration};
pub use verdict::{Profile, Status, Verdict};
