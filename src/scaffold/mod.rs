//! Creating problems. Nothing here overwrites a file, or leaves one half-written.

mod archive;
mod archive_cases;
mod practice;
mod problems;
mod starters;
mod templates;

pub use archive_cases::add_archive;
pub use practice::reset_solution;
pub use problems::{NewProblem, add_helpers, place_for, place_of};
pub use starters::init;
pub use templates::{TemplateValues, Templates};
