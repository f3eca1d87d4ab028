//! The rule's output: the files of each problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parts::is_bare_word;
use super::programs::Reason;
use crate::files::{file_name, stem};
use crate::problem::folder::is_tests;
use crate::problem::layouts::Package;
use crate::problem::leftovers::Leftovers;

/// Why a case belongs to its problem, from the best evidence to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The `cases` key names its folder.
    Key,
    /// It is near the program, and starts with its stem.
    Stem,
    Beside,
    /// The program is in a folder below the case's.
    Below,
    /// Its path names a program that is somewhere else.
    Path,
    /// The program is in a folder above the case's.
    Above,
}

/// An input, and the files that may be its answer, the likeliest first.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    pub answers: Vec<PathBuf>,
    /// It is named so plainly that it is a case even with no answer.
    pub is_plain: bool,
    /// `None` while it has no program.
    pub evidence: Option<Evidence>,
    /// Where its problem's cases are kept, if that is away from the program.
    pub folder: Option<PathBuf>,
}

impl CaseFiles {
    pub(super) fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Whether it is clearly a case, and not a scratch file.
    pub(super) fn is_certain(&self) -> bool {
        self.is_plain || self.has_answer()
    }

    /// Whether it is like `input.txt`, which people reuse for one problem after another.
    pub(super) fn is_scratch(&self) -> bool {
        is_bare_word(Path::new(&stem(&self.input)))
    }

    /// Whether it shows that the programs which get it solve one problem.
    pub(super) fn is_meant_for_all(&self) -> bool {
        let is_far = matches!(self.evidence, Some(Evidence::Key | Evidence::Path));
        is_far || self.has_answer() || self.input.parent().is_some_and(is_tests)
    }

    /// The input's path, which ends as the case's name does.
    pub(super) fn path_as_named(&self) -> PathBuf {
        self.input.with_file_name(file_name(Path::new(&self.name)))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.answers.iter().chain([&self.input])
    }
}

/// One problem's files.
#[derive(Clone, Debug, Default)]
pub struct Pairing {
    pub folder: PathBuf,
    /// Set if the folder holds several problems: the stem of this one's source.
    pub stem: Option<String>,
    /// What distinguishes it from the folder's other problems: its stem, or else its source's name.
    pub label: Option<String>,
    pub package: Option<Package>,
    /// It is a package, or has a `problem.toml`.
    pub is_declared: bool,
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
    pub leftovers: Arc<Leftovers>,
    /// The workspace's cases that pair with nothing, and are in no problem's folder.
    pub strays: Arc<Leftovers>,
    /// Its solutions that have the same text as those of several other problems.
    pub copies: Vec<PathBuf>,
    /// Another tool keeps its cases in the folder itself. At the root, ids then start with its name.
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
            && self.copies == other.copies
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

    /// Whether it is more than a folder with a source in it.
    pub(super) fn is_certain(&self) -> bool {
        let is_named = self.default == Some(Reason::Named);
        self.is_declared || (!self.solutions.is_empty() && (self.has_cases() || is_named))
    }
}
