//! Keeps programs from changing the user's files; and where that is not possible, notices changes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cache::Cache;
use crate::engine::plan::Plan;
use crate::files::Fingerprint;
use crate::language::read_source;
use crate::model::Source;
use crate::problem::{Case, Problem};
use crate::process;
use crate::text::shown;

/// The real folders that a problem's programs must not write in. `None` if they are not confined.
/// The solution being judged may be outside the workspace, in `solution_folder`.
pub fn protected_folders(
    problem: &Problem,
    solution_folder: Option<&Path>,
    cache: &Cache,
) -> Option<Vec<PathBuf>> {
    if !is_confined(problem) {
        return None;
    }
    let mut folders = vec![problem.folder.as_path()];
    folders.extend(cache.path().parent());
    folders.extend(problem.solutions.iter().map(Source::home));
    folders.extend(solution_folder);
    let real = folders.iter().filter_map(|path| path.canonicalize().ok());
    Some(real.collect())
}

fn is_confined(problem: &Problem) -> bool {
    problem.settings.confine && process::can_confine()
}

/// The files of the cases, if the problem's programs are free to change them.
pub fn exposed_files(problem: &Problem) -> impl Iterator<Item = &Path> {
    let cases = if is_confined(problem) {
        &[]
    } else {
        problem.cases.as_slice()
    };
    cases.iter().flat_map(Case::files)
}

/// An error if a file of `case` is no longer as it is in `before`.
pub fn check_unchanged(case: &Case, before: &Fingerprint) -> Result<()> {
    for path in case.files() {
        if let Some(state) = before.state(path)
            && !state.is_untouched(path)
        {
            bail!(
                "{} changed while it was judged; restore it, and keep the program from writing there",
                shown(path)
            );
        }
    }
    Ok(())
}

/// What to add to the message of a solution that may have been refused a write.
pub fn refusal_hint(plan: &Plan, stderr: &str) -> &'static str {
    const REFUSALS: [&str; 3] = [
        "ermission denied",
        "AccessDenied",
        "Invalid cross-device link",
    ];
    if !is_confined(&plan.problem) {
        return "";
    }
    if !REFUSALS.iter().any(|words| stderr.contains(words)) && !writes_outside(plan) {
        return "";
    }
    if plan.problem.passes.is_some() {
        return "\nin case it writes a file: no file lasts from one pass to the next";
    }
    "\nin case it writes a file: programs may write only in the folder that they start in; \
     `confine = false` in judge.toml removes that rule"
}

/// C's library reports no refused write, so only the source can show one.
fn writes_outside(plan: &Plan) -> bool {
    let language = plan.language.as_ref();
    language.is_some_and(|language| language.writes_outside(&read_source(&plan.source.path)))
}
