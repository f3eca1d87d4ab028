//! Finding problems, and reading each folder layout into the same `Problem`.

mod address;
mod answers;
mod bundled;
mod catalog;
mod definition;
mod discover;
mod folder;
mod included;
mod layouts;
pub mod listing;
mod load;
mod new_cases;
mod pairing;
mod scoring;
mod select;
mod sources;
mod submissions;
mod untouched;

pub use address::Address;
pub use bundled::{is_unedited_bundle, mark_bundle};
pub use catalog::{Catalog, is_searched};
pub use definition::{Calibration, Case, NamedFiles, Problem, Protocol, Role};
pub use discover::{
    Found, all_problems, find_root, find_workspace, open_workspace, problems_under,
};
pub use folder::{CPH_FOLDER, PROBLEM_FILE};
pub use layouts::companion::CompanionProblem;
pub use new_cases::{add_case, add_numbered_case, check_name, keep_counterexample};
pub use pairing::Reason;
pub use scoring::Scoring;
pub use select::{no_problems, select, select_one};
pub use submissions::{Expectation, Submission, submissions};
pub use untouched::{VARIABLES, is_untouched};
