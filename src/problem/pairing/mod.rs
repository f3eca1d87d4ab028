//! The one rule that pairs sources with cases. It reads nothing: it goes by a listing alone.
//! `docs/problems.md` states it for users.

mod cases;
mod programs;
mod rule;
#[cfg(test)]
mod table;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::EntryPoint;

pub use cases::{CaseFiles, competitest_number, is_case_folder, is_tests};
pub use programs::{Reason, is_named_solution, role_of};
pub use rule::pair;

/// A source, and the few facts about it that the rule needs.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    pub path: PathBuf,
    /// `None` if its language is not set up.
    pub entry: Option<EntryPoint>,
    pub yields: bool,
    pub is_template: bool,
    pub is_bundle: bool,
}

/// A folder that is not for the rule to pair.
#[derive(Clone, Debug, PartialEq)]
pub enum Package {
    Kattis,
    Polygon,
    /// It cannot be read or judged. Holds the reason.
    Refused(String),
}

/// What one folder holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub sources: Vec<SourceFile>,
    /// The other files, with those of `.cph`.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub package: Option<Package>,
    /// The solution that a settings file names.
    pub chosen: Option<PathBuf>,
}

/// Each folder's listing.
pub type Tree = HashMap<PathBuf, Listing>;

/// One problem's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairing {
    pub folder: PathBuf,
    /// Set if the folder holds several problems: the stem of this one's source.
    pub stem: Option<String>,
    /// What tells it from the folder's other problems: its stem, or else its source's name.
    pub label: Option<String>,
    pub package: Option<Package>,
    pub solutions: Vec<PathBuf>,
    /// Why the first solution is the default, if it is.
    pub default: Option<Reason>,
    /// Its source has cases, and nothing to start from.
    pub lacks_entry: bool,
    pub helpers: Vec<PathBuf>,
    /// The folder's other sources and its headers, if it has the folder to itself.
    pub modules: Vec<PathBuf>,
    /// The solutions of all the folder's problems, in order.
    pub neighbours: Arc<Vec<PathBuf>>,
    pub cases: Vec<CaseFiles>,
    /// Other tools' files that hold its cases.
    pub data: Vec<PathBuf>,
    /// The folder's settings files, ours and other tools'.
    pub settings: Vec<PathBuf>,
    /// The folder's files that look like cases, and pair with nothing.
    pub leftovers: Arc<Vec<PathBuf>>,
    /// Another tool has said which of the folder's sources are problems.
    pub is_tool_made: bool,
    /// That tool keeps its cases in the folder itself. At the root, ids then start with the root's name.
    pub has_data_beside: bool,
    /// It has no cases, and lies among problems that do not need it.
    pub is_extra: bool,
}

impl Pairing {
    /// Whether both have the same sources and cases.
    pub fn has_same_files(&self, other: &Self) -> bool {
        (
            &self.solutions,
            &self.helpers,
            &self.cases,
            &self.data,
            &self.package,
        ) == (
            &other.solutions,
            &other.helpers,
            &other.cases,
            &other.data,
            &other.package,
        )
    }
    /// Whether a problem made in its folder might be taken for a part of it.
    pub fn hides_folders(&self) -> bool {
        !self.cases.is_empty() || self.package.is_some() || !self.settings.is_empty()
    }
    /// Whether the verdict of this source is the problem's: it is the default, or a candidate where there is none.
    pub fn stands_for_problem(&self, source: &Path) -> bool {
        let candidates = if self.default.is_some() {
            1
        } else {
            usize::MAX
        };
        self.solutions
            .iter()
            .take(candidates)
            .any(|own| own == source)
    }
}
