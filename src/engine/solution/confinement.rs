//! Keeps programs from the user's files; and where that is not possible, notices what they change.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cache::Cache;
use crate::files::Fingerprint;
use crate::language::read_source;
use crate::model::Source;
use crate::problem::{Case, Problem};
use crate::process::{self, Execution};
use crate::text::shown;

/// The real folders that a problem's programs must not write in. `None` if they are not confined.
pub fn protected_folders(problem: &Problem, cache: &Cache) -> Option<Vec<PathBuf>> {
    let folders = cache
        .path()
        .parent()
        .into_iter()
        .chain([&*problem.folder])
        .chain(problem.solutions.iter().map(Source::home));
    is_confined(problem).then(|| {
        folders
            .filter_map(|folder| folder.canonicalize().ok())
            .collect()
    })
}

fn is_confined(problem: &Problem) -> bool {
    problem.settings.confine && process::can_confine()
}

/// The files of the cases, if the problem's programs are free to change them.
pub fn exposed_files(problem: &Problem) -> impl Iterator<Item = &Path> {
    problem
        .cases
        .iter()
        .filter(|_| !is_confined(problem))
        .flat_map(Case::files)
}

/// An error if a file of `case` is no longer as `before` has it.
pub fn check_unchanged(case: &Case, before: &Fingerprint) -> Result<()> {
    match case.files().find(|path| {
        before
            .state(path)
            .is_some_and(|state| !state.is_untouched(path))
    }) {
        Some(path) => bail!(
            "{} changed while it was judged; restore it, and keep the program from writing there",
            shown(path)
        ),
        None => Ok(()),
    }
}

/// What to add to the message of a program that may have been refused a write.
pub fn refusal_hint(problem: &Problem, source: &Path, run: &Execution) -> &'static str {
    const REFUSALS: [&str; 3] = [
        "ermission denied",
        "AccessDenied",
        "Invalid cross-device link",
    ];
    let said = run.stderr.text();
    // C's library fails without a word, so the source must tell.
    let writes_outside = || {
        let language = problem.settings.languages.of(source);
        language.is_some_and(|language| language.writes_outside(&read_source(source)))
    };
    match is_confined(problem)
        && (REFUSALS.iter().any(|words| said.contains(words)) || writes_outside())
    {
        true => {
            "\nprograms may write only in the folder that they start in; `confine = \
             false` in judge.toml lifts that"
        }
        false => "",
    }
}
