//! Files that look like cases and pair with nothing, and the warnings about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::folder::is_executable;
use crate::config::WORKSPACE_FILE;
use crate::text::{list, shown};

/// Why a file is not used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// No program clearly owns the case. Holds those that could, if there are several.
    NoProgram(Vec<PathBuf>),
    /// It is beside several programs that are not clearly of one problem, and names none of them.
    Unnamed,
    /// It is another tool's file, for a source that is not beside it.
    NoSource,
    NoInput,
    /// It has no answer, and its name is too unclear to use it without one.
    NoAnswer,
    /// Its name does not say whether it is an input or an answer.
    Unread,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Leftover {
    pub path: PathBuf,
    pub cause: Cause,
}

impl Leftover {
    pub fn new(path: &Path, cause: Cause) -> Self {
        let path = path.to_owned();
        Self { path, cause }
    }

    /// Whether it is a whole case, which deserves a warning even where no problem is.
    pub fn lacks_program(&self) -> bool {
        matches!(
            self.cause,
            Cause::NoProgram(_) | Cause::Unnamed | Cause::NoSource
        )
    }
}

/// Some leftovers, which many problems may share.
#[derive(Debug, Default)]
pub struct Leftovers {
    files: Vec<Leftover>,
    warnings: OnceLock<Vec<String>>,
}

impl Leftovers {
    pub fn new(mut files: Vec<Leftover>) -> Self {
        files.sort_by(|left, right| left.path.cmp(&right.path));
        files.dedup();
        let warnings = OnceLock::new();
        Self { files, warnings }
    }

    /// Without compiled programs, such as `a.out`.
    pub fn files(&self) -> impl Iterator<Item = &Leftover> {
        self.files.iter().filter(|file| !is_executable(&file.path))
    }

    /// One warning for each cause.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| {
            let mut by_cause: BTreeMap<&Cause, Vec<&Path>> = BTreeMap::new();
            for file in self.files() {
                by_cause.entry(&file.cause).or_default().push(&file.path);
            }
            let groups = by_cause.iter();
            groups.map(|(cause, paths)| warning(cause, paths)).collect()
        })
    }
}

/// The warning for an answer that has no input.
pub fn missing_input_warning(answer: &Path) -> String {
    let answer = shown(answer);
    format!(
        "{answer} is named like an answer, but has no input, so it is not used; add the input, or \
         rename it"
    )
}

fn warning(cause: &Cause, paths: &[&Path]) -> String {
    let names = list(paths.iter().map(|path| shown(path)));
    match (cause, paths) {
        (Cause::NoProgram(rivals), _) if rivals.is_empty() => format!(
            "these files have no matching program, so they are not used: {names}; if it is written \
             already, start each name with its stem, or set `cases` in {WORKSPACE_FILE}"
        ),
        (Cause::NoProgram(rivals), _) => format!(
            "these files are not used: {names}. They could belong to {}; move them beside their \
             program, or set `cases` in {WORKSPACE_FILE}",
            list(rivals.iter().map(|path| shown(path)))
        ),
        (Cause::Unnamed, _) => format!(
            "these files are not used, since their names do not say which of the folder's programs \
             they are for: {names}; start each name with its program's stem. If all the programs \
             solve one problem, set `solution` in problem.toml instead"
        ),
        (Cause::NoSource, [_]) => format!(
            "{names} holds the cases of a source that is not there; if you have moved or renamed \
             the source, do the same with this file"
        ),
        (Cause::NoSource, _) => format!(
            "these files hold the cases of sources that are not there: {names}; if you have moved \
             or renamed a source, do the same with its file"
        ),
        (Cause::NoInput, [only]) => missing_input_warning(only),
        (Cause::NoInput, _) => format!(
            "these files are named like answers, but have no inputs, so they are not used: \
             {names}; add the inputs, or rename them"
        ),
        (Cause::NoAnswer, _) => format!(
            "these files may be inputs, but have no answers, so they are not used: {names}; add \
             the answers, or end each name with .in"
        ),
        (Cause::Unread, _) => format!(
            "these files may be cases, but their names do not say `in` or `out` as a separate \
             word, so they are not used: {names}; name them like 1.in and 1.out"
        ),
    }
}
