//! Which folder a command works in, and which problems are there.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::catalog::Catalog;
use super::folder::{CPH_FOLDER, Folder, PROBLEM_FILE};
use super::found::Found;
use super::layouts;
use super::pairing::is_case_folder;
use crate::config::{Workspace, has_settings};
use crate::files::children;
use crate::language::{Languages, is_header};

/// How far above the current folder its problem's folder may be.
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

/// The nearest folder with a `judge.toml`; else the problem that the current folder is a part of;
/// else the current folder.
pub fn find_root() -> Result<PathBuf> {
    let current = Workspace::current_folder()?;
    if let Some(root) = current.ancestors().find(|folder| has_settings(folder)) {
        return Ok(root.to_owned());
    }
    let workspace = Workspace::with_defaults(&current);
    let above = current.ancestors().skip(1).take(MAX_LEVELS_UP);
    let nearest = above
        .take_while(|folder| !is_general_folder(folder))
        .filter_map(|folder| Folder::read(folder).ok())
        .find(|folder| looks_like_problem(folder, &current, &workspace.settings.languages));
    match nearest {
        Some(folder) if belongs_to(&workspace, &folder) => Ok(folder.path),
        _ => Ok(current),
    }
}

/// Whether it is a folder that holds all kinds of files, and so is never a problem.
fn is_general_folder(folder: &Path) -> bool {
    Some(folder) == std::env::home_dir().as_deref()
        || folder == std::env::temp_dir()
        || folder.parent().is_none()
}

/// Whether the folder is a package, or has a `problem.toml`.
fn is_declared_problem(folder: &Folder) -> bool {
    layouts::package(folder).is_some() || folder.file(PROBLEM_FILE).is_some()
}

/// Whether `folder`, which is above `current`, may be a problem's folder.
fn looks_like_problem(folder: &Folder, current: &Path, languages: &Languages) -> bool {
    let has_sources = folder.files.iter().any(|path| languages.of(path).is_some());
    (has_sources && !folder.path.ends_with("src") && !current.ends_with("src"))
        || (current == folder.path.join("src") && folder.folder("tests").is_some())
        || is_declared_problem(folder)
        || folder.file("Cargo.toml").is_some()
}

/// Whether the workspace's root is only a part of the problem in `outer`.
fn belongs_to(workspace: &Workspace, outer: &Folder) -> bool {
    let current = &workspace.root;
    let own = problems_under(workspace, current);
    if own.iter().any(is_complete) {
        return false;
    }
    let is_in = |name: &str| current.starts_with(outer.path.join(name));
    let in_cargo_tests =
        outer.file("Cargo.toml").is_some() && (is_in("tests") || is_in("testcases"));
    if is_declared_problem(outer) || in_cargo_tests || is_in("src") || is_in(CPH_FOLDER) {
        return true;
    }
    if own.iter().any(|found| !found.pairing.solutions.is_empty()) {
        return false;
    }
    let holds_cases = is_case_folder(current) || own.iter().any(|found| found.folder == *current);
    let languages = &workspace.settings.languages;
    let is_module = |path: PathBuf| languages.of(&path).is_some() || is_header(&path);
    holds_cases || (own.is_empty() && children(current).any(is_module))
}

fn is_complete(found: &Found) -> bool {
    let pairing = &found.pairing;
    pairing.package.is_some() || (!pairing.solutions.is_empty() && pairing.has_cases())
}
