//! Plain data that every other module speaks in.

mod cancel;
mod comparison;
mod event;
mod evidence;
mod finding;
mod score;
mod source;
mod units;
mod verdict;

pub use cancel::{Cancel, Cancelled, is_cancelled, lock};
pub use comparison::{Comparison, Mode, Tolerance};
pub use event::{
    CaseReport, Counterexample, Event, Growth, Listed, PracticeState, Subject, Summary, Verified,
};
pub use evidence::{Capture, Evidence, Line, Mismatch, Speaker, Transcript, Window};
pub use finding::{Diagnosis, Finding, Frame, Hint, Located};
pub use score::{CaseResult, GroupReport, Points, Score, rounded};
pub use source::{ATTEMPTS, Data, Source};
pub use units::{ByteSize, Limits, Usage, show_duration};
pub use verdict::{Profile, Status, Verdict};
