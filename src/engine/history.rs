//! Each problem's last verdict.

use std::path::PathBuf;

use anyhow::Result;

use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::{self, Fingerprint, digest};
use crate::model::{Listed, Verdict};
use crate::problem::{Found, Problem};

fn path(workspace: &Workspace, found: &Found) -> PathBuf {
    let folder = found
        .folder
        .strip_prefix(&workspace.root)
        .unwrap_or(&found.folder);
    workspace
        .cache()
        .join("results")
        .join(digest(&(folder.as_os_str(), found.stem())))
}

/// The files that a verdict on `problem` rests on, as far as is known without building.
pub fn verdict_basis(workspace: &Workspace, problem: &Problem) -> Fingerprint {
    let settings = workspace.root.join(WORKSPACE_FILE);
    Fingerprint::skim(problem.files().into_iter().chain([settings]))
}

/// `files` are those that the verdict rests on, as they were when they were judged.
pub fn record_verdict(workspace: &Workspace, found: &Found, verdict: Verdict, files: &Fingerprint) {
    // A verdict that cannot be remembered is still true.
    let _ = files::store(&path(workspace, found), &(verdict, files));
}

fn recall(workspace: &Workspace, found: &Found) -> Option<(Verdict, Fingerprint)> {
    files::load(&path(workspace, found))
}

pub fn last_verdict(workspace: &Workspace, found: &Found) -> Option<Verdict> {
    recall(workspace, found).map(|(verdict, _)| verdict)
}

/// A problem's row in the list, and whether the problem could be read.
pub fn listing(workspace: &Workspace, found: &Found) -> (Listed, Result<()>) {
    let record = recall(workspace, found);
    let mut row = Listed {
        problem: found.id.clone(),
        path: found.folder.clone(),
        title: None,
        language: None,
        cases: 0,
        verdict: record.as_ref().map(|(verdict, _)| *verdict),
        edited: record.is_some(),
    };
    let read = found.load(workspace).map(|problem| {
        let language = problem
            .solutions
            .first()
            .and_then(|source| source.language_in(&problem.settings));
        row.language = language.map(|language| language.name.clone());
        row.cases = problem.cases.len();
        row.edited = record.is_some_and(|(_, judged)| {
            !judged.is_current() || !problem.files().iter().all(|path| judged.contains(path))
        });
        row.title = problem.title;
    });
    (row, read)
}
