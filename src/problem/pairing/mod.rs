//! The one rule that pairs sources with cases. It reads no files: it works from listings alone.
//! `docs/problems.md` states it for users.

mod assemble;
mod claim;
mod classify;
mod foreign;
mod join;
mod lift;
mod names;
mod owners;
mod parts;
mod problems;
mod programs;
#[cfg(test)]
mod random_trees;
mod result;
mod search;
mod shape;
#[cfg(test)]
mod table;
mod unowned;

use std::path::Path;

use super::tree::Tree;
use crate::config::CasesPattern;

pub use classify::is_case_folder;
pub use join::{cases_among, has_inputs};
pub use parts::{answer_paths, is_output_name};
pub use programs::{Reason, is_misnamed_generator};
pub use result::{CaseFiles, Evidence, Pairing};

/// The problems at and below `root`, in no order. `pattern` is the `cases` key.
pub fn pair(tree: &Tree, root: &Path, pattern: Option<&CasesPattern>) -> Vec<Pairing> {
    let mut places = classify::places(tree, root, pattern);
    for place in &mut places {
        place.join_cases();
    }
    lift::lift_programs(&mut places, pattern);
    let mut claims = owners::claim_cases(&places, pattern);
    foreign::mark_foreign_cases(&places, &mut claims);
    problems::make_problems(&places, &claims, pattern)
}
