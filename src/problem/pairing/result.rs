//! The rule's output: the files of each problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::CaseFiles;
use super::programs::Reason;
use crate::files::file_name;
use crate::problem::folder::PROBLEM_FILE;
use crate::problem::layouts::Package;

/// One problem's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairing {
    pub folder: PathBuf,
    /// Set if the folder holds several problems: the stem of this one's source.
    pub stem: Option<String>,
    /// What distinguishes it from the folder's other problems: its stem, or else its source's name.
    pub label: Option<String>,
    pub package: Option<Package>,
    pub solutions: Vec<PathBuf>,
    /// Why the first solution is the default, if it is.
    pub default: Option<Reason>,
    /// Its source has cases, but no entry point.
    pub lacks_entry: bool,
    pub helpers: Vec<PathBuf>,
    /// The folder's other sources and its headers, if it is the folder's only problem.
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
    /// That tool keeps its cases in the folder itself. At the root, ids then start with its name.
    pub has_data_beside: bool,
    /// It has no cases, and is among real problems, so it is probably not a problem.
    pub is_extra: bool,
}

impl Pairing {
    /// Whether both have the same sources and cases.
    pub fn has_same_files(&self, other: &Self) -> bool {
        self.solutions == other.solutions
            && self.helpers == other.helpers
            && self.cases == other.cases
            && self.data == other.data
            && self.package == other.package
    }

    /// Whether a problem made in its folder might be taken for a part of it.
    pub fn hides_folders(&self) -> bool {
        !self.cases.is_empty() || self.package.is_some() || !self.settings.is_empty()
    }

    /// Whether the verdict of this source is the problem's: it is the default solution, or there
    /// is no default and it is one of the candidates.
    pub fn stands_for_problem(&self, source: &Path) -> bool {
        match self.default {
            Some(_) => self.solutions.first().is_some_and(|own| own == source),
            None => self.solutions.iter().any(|own| own == source),
        }
    }

    /// The files that a problem loaded from it depends on, apart from its helpers and plain cases.
    pub fn descriptions(&self) -> Vec<PathBuf> {
        let lists = [&self.settings, &self.data, &self.modules, &self.solutions];
        lists.into_iter().flatten().cloned().collect()
    }

    /// Whether one of its programs or cases is at or under `path`.
    pub fn has_file_in(&self, path: &Path) -> bool {
        let lists = [&self.solutions, &self.helpers, &self.data];
        let cases = self.cases.iter().flat_map(CaseFiles::paths);
        let mut files = lists.into_iter().flatten().chain(cases);
        files.any(|file| file.starts_with(path))
    }

    /// Whether it has cases, as plain files or in another tool's.
    pub fn has_cases(&self) -> bool {
        !self.cases.is_empty() || !self.data.is_empty()
    }

    pub(super) fn has_answers(&self) -> bool {
        self.cases.iter().any(CaseFiles::has_answer)
    }

    pub(super) fn has_problem_file(&self) -> bool {
        let mut settings = self.settings.iter();
        settings.any(|path| file_name(path).eq_ignore_ascii_case(PROBLEM_FILE))
    }

    /// Whether it is a package, or has a `problem.toml`.
    pub(super) fn is_declared(&self) -> bool {
        self.package.is_some() || self.has_problem_file()
    }

    /// Whether it is more than a folder with a source in it.
    pub(super) fn is_certain(&self) -> bool {
        let is_named = self.default == Some(Reason::Named);
        self.is_declared() || (!self.solutions.is_empty() && (self.has_cases() || is_named))
    }

    /// Whether it is only cases, which a program further up may take.
    pub(super) fn is_loose(&self) -> bool {
        self.solutions.is_empty() && !self.is_declared()
    }

    /// Whether nothing is left in it that makes a problem.
    pub(super) fn is_empty(&self) -> bool {
        self.is_loose() && self.cases.is_empty() && !self.is_tool_made
    }
}
