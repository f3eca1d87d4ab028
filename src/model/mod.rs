//! Plain data that every other module uses.

mod budget;
mod cancel;
mod case;
mod check;
mod comparison;
mod event;
mod evidence;
mod finding;
mod score;
mod source;
mod target;
mod units;
mod verdict;
mod wire;

pub use budget::Budget;
pub use cancel::{Cancel, Cancelled, Latch, is_cancelled, lock};
pub use case::{CaseReport, GeneratedInput};
pub use check::{CheckRow, Checked, Extreme};
pub use comparison::{Answers, Comparison, Integers, Mode, Tolerance};
pub use event::{
    BuildReport, Counterexample, Event, Growth, Listed, PracticeState, Skipped, Subject, Summary,
    Tested, Verified,
};
pub use evidence::{Capture, Evidence, Line, Mismatch, Position, Speaker, Transcript, Window};
pub use finding::{
    Alone, Diagnosis, Finding, Frame, Hint, Hotspot, Hotspots, Located, ManyAnswers, Narrowed,
    TestLines, headline,
};
pub use score::{GroupReport, Points, Score, rounded};
pub use source::{ATTEMPTS, Data, Included, Source};
pub use target::{Suggestion, Target, command_line};
pub use units::{ByteSize, Limits, Usage, show_duration};
pub use verdict::{Profile, Status, Verdict};
