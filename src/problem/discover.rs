//! Which folder a command works in, and which problems are there.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::catalog::Catalog;
use super::folder::{Folder, PROBLEM_FILE};
use super::found::Found;
use super::layouts;
use super::pairing::{CaseFiles, Evidence, Pairing, Reason, has_inputs, is_case_folder};
use super::sources::sources_in;
use crate::config::{Workspace, has_settings};
use crate::files::children;
use crate::language::is_header;

/// How far above the current folder the root may be, outside a repository.
const MAX_LEVELS_UP: usize = 4;

/// Every problem at or below `root`, with its path from there as its id.
pub fn problems_under(workspace: &Workspace, root: &Path) -> Vec<Found> {
    Catalog::read(workspace, root).problems()
}

/// Every problem of the workspace.
pub fn all_problems(workspace: &Workspace) -> Vec<Found> {
    problems_under(workspace, &workspace.problems)
}

/// The workspace of the current folder.
pub fn find_workspace() -> Result<Workspace> {
    open_workspace(&find_root()?)
}

/// The workspace at `root`. An archive with no `problems` folder keeps its problems where they are.
pub fn open_workspace(root: &Path) -> Result<Workspace> {
    let mut workspace = Workspace::open(root)?;
    if !workspace.states_problems
        && !workspace.problems.exists()
        && !problems_under(&workspace, root).is_empty()
    {
        workspace.problems = root.to_owned();
    }
    Ok(workspace)
}

/// The nearest folder with a `judge.toml`; else the nearest one that has the rest of a problem
/// which is only partly in the current folder; else the current folder.
pub fn find_root() -> Result<PathBuf> {
    let current = Workspace::current_folder()?;
    if let Some(root) = current.ancestors().find(|folder| has_settings(folder)) {
        return Ok(root.to_owned());
    }
    let workspace = Workspace::with_defaults(&current);
    let own = LazyCell::new(|| problems_under(&workspace, &current));
    let has_programs = || own.iter().any(|found| !found.pairing.solutions.is_empty());
    for folder in folders_above(&current).flat_map(Folder::read) {
        let may_hold_programs =
            || !sources_in(&folder, &workspace.settings.languages).is_empty() && !has_programs();
        if !may_hold_cases(&folder) && !may_hold_programs() {
            continue;
        }
        if own.iter().any(is_complete) {
            break;
        }
        let outer = problems_under(&workspace, &folder.path);
        let is_split = |found: &Found| is_split(&found.pairing, &current);
        let is_around =
            |found: &Found| !has_programs() && is_side_folder(&workspace, &found.pairing);
        if outer
            .iter()
            .any(|found| is_split(found) || is_around(found))
        {
            return Ok(folder.path);
        }
    }
    Ok(current)
}

/// The folders that may be the root: those up to the repository's top, or else the next few.
fn folders_above(current: &Path) -> impl Iterator<Item = &Path> {
    let folders = || current.ancestors().take_while(|it| !is_general_folder(it));
    let levels = folders().position(is_repository).unwrap_or(MAX_LEVELS_UP);
    // `src` is only a part of its package.
    folders()
        .skip(1)
        .take(levels)
        .filter(|folder| !folder.ends_with("src"))
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Whether it is a folder that holds all kinds of files, and so is never a problem.
fn is_general_folder(folder: &Path) -> bool {
    Some(folder) == std::env::home_dir().as_deref()
        || folder == std::env::temp_dir()
        || folder.parent().is_none()
}

/// A quick test, since listing all that is under a folder may take long.
fn may_hold_cases(folder: &Folder) -> bool {
    let mut inner = folder
        .folders
        .iter()
        .cloned()
        .chain(children(&folder.path.join("src")));
    is_repository(&folder.path)
        || layouts::package(folder).is_some()
        || folder.file(PROBLEM_FILE).is_some()
        || folder.file("Cargo.toml").is_some()
        || has_inputs(&folder.files)
        || inner.any(|path| is_case_folder(&path) && path.is_dir())
}

/// Whether some of the problem is in `current`, and some is not.
fn is_split(problem: &Pairing, current: &Path) -> bool {
    let is_inside = |path: &PathBuf| path.starts_with(current);
    let is_above = current.starts_with(&problem.folder) && problem.folder != current;
    if is_above && problem.is_declared {
        return true;
    }
    if problem.solutions.iter().any(is_inside) {
        return is_above || problem.cases.iter().any(|case| !is_inside(&case.input));
    }
    // A script that only happens to be somewhere above is too little reason.
    let is_next_to_solution = problem.default.is_some_and(|reason| reason != Reason::None)
        && current.parent() == Some(&problem.folder);
    let counts = |case: &CaseFiles| case.evidence != Some(Evidence::Above) || is_next_to_solution;
    let has_case_inside = problem
        .cases
        .iter()
        .any(|case| is_inside(&case.input) && counts(case));
    !problem.solutions.is_empty() && (has_case_inside || problem.data.iter().any(is_inside))
}

/// Whether the workspace's root is a folder for the problem's modules, or for cases to come.
fn is_side_folder(workspace: &Workspace, problem: &Pairing) -> bool {
    let current = &workspace.root;
    if problem.solutions.is_empty() || !current.starts_with(&problem.folder) {
        return false;
    }
    let is_module =
        |path: PathBuf| workspace.settings.languages.of(&path).is_some() || is_header(&path);
    (is_case_folder(current) && current.parent() == Some(&problem.folder))
        || current.starts_with(problem.folder.join("src"))
        || (problem.has_cases() && problem.stem.is_none() && children(current).any(is_module))
}

fn is_complete(found: &Found) -> bool {
    let pairing = &found.pairing;
    pairing.package.is_some() || (!pairing.solutions.is_empty() && pairing.has_cases())
}
