//! Finding problems, and reading each folder layout into the same `Problem`.

mod definition;
mod discover;
mod folder;
mod layouts;
mod load;
mod select;
mod sources;
mod submissions;

pub use definition::{Calibration, Case, Problem, Protocol, Role};
pub use discover::{Found, Search, is_searched};
pub use folder::CPH_FOLDER;
pub use layouts::companion::CompanionProblem;
pub use load::PROBLEM_FILE;
pub use select::{no_problems, select, select_one};
pub use sources::is_header;
pub use submissions::{Expectation, Submission, submissions};
