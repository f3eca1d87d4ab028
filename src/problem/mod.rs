//! Finding problems, and reading each folder layout into the same `Problem`.
//!
//! The files depend one way. At the bottom are `folder`, `role`, `scoring`, `sources` and the
//! `definition` of a problem. `layouts` reads other tools' files into one. `pairing` decides which
//! files of a `tree` make a problem, and `found` and `load` turn its result into one. On top,
//! `catalog` lists the folders, `discover` finds the workspace, and `select` resolves the user's
//! names.

mod address;
mod answers;
mod archives;
mod bundled;
mod catalog;
mod copies;
mod definition;
mod discover;
mod folder;
mod found;
mod helper_warnings;
mod layouts;
mod leftovers;
pub mod listing;
mod load;
mod new_answers;
mod new_cases;
mod pairing;
mod role;
mod scoring;
mod select;
mod sources;
mod submissions;
mod suggested_key;
mod tool_files;
mod tree;
mod untouched;

pub use address::Address;
pub use archives::{archive_warnings, is_zip};
pub use bundled::{is_unedited_bundle, mark_bundle};
pub use catalog::{Catalog, is_searched};
pub use definition::{Case, PassRule, Passes, Problem, Protocol};
pub use discover::{all_problems, find_root, find_workspace, open_workspace, problems_under};
pub use folder::{CPH_FOLDER, PROBLEM_FILE};
pub use found::Found;
pub use helper_warnings::helper_warnings;
pub use layouts::companion::CompanionProblem;
pub use new_answers::{NewAnswers, check_unanswered};
pub use new_cases::{add_case, add_named_case, add_numbered_case, check_name, keep_counterexample};
pub use pairing::is_misnamed_generator;
pub use role::Role;
pub use scoring::Scoring;
#[cfg(test)]
pub use scoring::{Aggregation, Group, Member, Worth};
pub use select::{has_contest_name, no_problems, select, select_existing, select_one};
pub use submissions::{Expectation, Submission, submissions};
pub use untouched::{VARIABLES, is_untouched, may_be_undecided};
