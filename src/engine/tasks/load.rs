//! From a folder that was found to a problem that can be judged.

use std::path::Path;

use anyhow::Result;

use super::calibration::calibrate;
use super::context::Context;
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::{Fingerprint, stem};
use crate::problem::{Found, Problem, submissions};
use crate::text::encoding_warning;

/// Which of a problem's programs a command is about.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The one at this path, or else the problem's own.
    Solution(Option<&'a Path>),
    /// The same, in a run that needs no time limit to be measured.
    Untimed(Option<&'a Path>),
    Submissions,
}

/// Reads a problem, emits its warnings, and measures its time limit if there is something to judge.
pub fn prepare(context: Context, found: &Found, target: Target) -> Result<Problem> {
    let mut problem = found.load(context.workspace)?;
    problem
        .warnings
        .iter()
        .for_each(|warning| context.warn(warning.clone()));
    let settings = problem
        .descriptions
        .iter()
        .filter(|path| stem(path) == "problem");
    settings
        .chain([&context.workspace.root.join(WORKSPACE_FILE)])
        .filter_map(|path| encoding_warning(path))
        .for_each(|warning| context.warn(warning));
    found
        .leftover_warning()
        .into_iter()
        .for_each(|warning| context.warn(warning));
    if let Target::Solution(path) | Target::Untimed(path) = target {
        path.or(found.solution.as_deref())
            .map_or(Ok(()), |path| problem.use_solution(path))?;
        problem.serve_named_files();
    }
    let is_timed = match target {
        Target::Solution(_) => problem.solution()?.is_some(),
        Target::Untimed(_) => false,
        Target::Submissions => !submissions(&problem)?.is_empty(),
    };
    if is_timed {
        calibrate(context, &mut problem)?;
    }
    Ok(problem)
}

/// The files that a verdict on `problem` rests on, as far as is known without building.
pub fn verdict_basis(workspace: &Workspace, problem: &Problem) -> Fingerprint {
    Fingerprint::skim(
        problem
            .files()
            .into_iter()
            .chain([workspace.root.join(WORKSPACE_FILE)]),
    )
}
