//! Creating problems and cases. Nothing here overwrites a file, or leaves one half-written.

mod archive;
mod cases;
mod problems;
mod starters;
mod templates;

pub use cases::{add_case, add_numbered_case, check_name, keep_counterexample};
pub use problems::{NewProblem, add_helpers, place_for, place_of};
pub use starters::init;
pub use templates::{Facts, Templates};
