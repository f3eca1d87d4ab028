//! Schedules builds and cases, and emits events. It never prints.

mod brute;
mod by_hand;
mod calibration;
mod context;
mod draft;
mod evidence;
mod faults;
mod grader;
mod helper;
mod history;
mod interactive;
mod judging;
mod parallel;
mod slot;
mod testing;
mod verify;

pub use brute::{Brute, NoAnswer, ask_brute};
pub use by_hand::ByHand;
pub use calibration::calibrate;
pub use context::{Context, Sink, default_jobs};
pub use evidence::{Illustrator, Keeper};
pub use grader::{Grader, Referees, Trial};
pub use helper::Helper;
pub use history::{last_verdict, listing, record_verdict, verdict_basis};
pub use parallel::{Workers, in_order};
pub use slot::{Slot, Slots};
pub use testing::{Options, test};
pub use verify::verify;
