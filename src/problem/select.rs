//! From what the user typed to the problems that they mean.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use super::{Found, Search};
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::{normalize, stem};
use crate::text::{list, shown, suggestion};

/// With no names: the problem that the current folder is in, or else all of them.
pub fn select(workspace: &Workspace, names: &[String]) -> Result<Vec<Found>> {
    let all = Search::all(workspace);
    if names.is_empty() {
        let current = containing(&all, &Workspace::current_folder()?);
        return match (current.is_empty(), all.is_empty()) {
            (false, _) => Ok(current),
            (true, false) => Ok(all),
            (true, true) => Err(no_problems(workspace)),
        };
    }
    let mut selected = Vec::new();
    for name in names {
        let named = normalize(&std::path::absolute(name).unwrap_or_default());
        let is_member = |found: &Found| {
            found
                .id
                .starts_with(&format!("{}/", name.trim_end_matches('/')))
                || found
                    .folder
                    .parent()
                    .is_some_and(|above| above.starts_with(&named))
        };
        selected.extend(
            matching(workspace, &all, name)?
                .into_iter()
                .map(|found| Found {
                    is_named: !is_member(&found),
                    ..found
                }),
        );
    }
    let mut seen = HashSet::new();
    selected.retain(|found: &Found| seen.insert((found.folder.clone(), found.id.clone())));
    Ok(selected)
}

/// As `select`, for a command that takes one problem.
pub fn select_one(workspace: &Workspace, name: Option<&String>) -> Result<Found> {
    let selected = select(workspace, name.map_or(&[], std::slice::from_ref))?;
    match <[Found; 1]>::try_from(selected) {
        Ok([only]) => Ok(only),
        Err(several) => bail!(
            "this command takes one problem; name one of {}",
            ids(&several)
        ),
    }
}

/// The error for a workspace that has none.
pub fn no_problems(workspace: &Workspace) -> Error {
    let place = shown(&workspace.problems);
    if workspace.problems.is_dir() {
        anyhow!(
            "no problems in {}; add a folder with a solution and tests/1.in, or run \
             `judge new NAME` or `judge init`",
            if place == "." { "this folder" } else { &place }
        )
    } else {
        anyhow!(
            "no problems: there is no folder {place}; run `judge new NAME` or `judge init`, or \
             set `problems = \".\"` or another folder in {WORKSPACE_FILE}"
        )
    }
}

fn ids(found: &[Found]) -> String {
    list(found.iter().map(|found| &found.id))
}

fn filtered(all: &[Found], keep: impl Fn(&Found) -> bool) -> Vec<Found> {
    all.iter().filter(|found| keep(found)).cloned().collect()
}

/// The problems of the innermost problem folder that `path` is in.
fn containing(all: &[Found], path: &Path) -> Vec<Found> {
    let folders = all.iter().map(|found| &found.folder);
    let innermost = folders.filter(|folder| path.starts_with(folder)).max();
    filtered(all, |found| Some(&found.folder) == innermost)
}

fn matching(workspace: &Workspace, all: &[Found], name: &str) -> Result<Vec<Found>> {
    let id = name.trim_end_matches('/');
    let set = format!("{id}/");
    let certain = [
        filtered(all, |found| found.id == id),
        at_path(workspace, all, Path::new(name)),
        filtered(all, |found| found.id.starts_with(&set)),
    ];
    if let Some(found) = certain.into_iter().find(|found| !found.is_empty()) {
        return Ok(found);
    }
    let lower = id.to_lowercase();
    let last_part = |found: &Found| {
        found
            .id
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_lowercase()
    };
    let likely = [
        filtered(all, |found| found.id.starts_with(id)),
        filtered(all, |found| last_part(found) == lower),
        filtered(all, |found| last_part(found).starts_with(&lower)),
    ];
    match likely.into_iter().find(|found| !found.is_empty()) {
        Some(found) if found.len() == 1 => Ok(found),
        Some(found) => bail!("`{name}` could be {}; type more of the name", ids(&found)),
        None if all.is_empty() => {
            Err(no_problems(workspace).context(format!("there is no problem `{name}`")))
        }
        None => bail!(
            "there is no problem `{name}`; {}`judge list` shows them all",
            suggestion(id, all.iter().map(|found| found.id.as_str()))
        ),
    }
}

/// The problems in a folder, or the one that a file belongs to.
fn at_path(workspace: &Workspace, all: &[Found], path: &Path) -> Vec<Found> {
    let Some(path) = std::path::absolute(path).ok().filter(|path| path.exists()) else {
        return Vec::new();
    };
    let path = normalize(&path);
    let real = path.canonicalize().unwrap_or_else(|_| path.clone());
    let among = |all: &[Found], path: &Path| {
        let below = filtered(all, |found| found.folder.starts_with(path));
        let around = containing(all, path);
        let own = filtered(&around, |found| found.stem() == Some(&stem(path)));
        [below, own, around]
            .into_iter()
            .find(|found| !found.is_empty())
    };
    let outside = || {
        let folder = if path.is_dir() { &path } else { path.parent()? };
        let is_outside = !workspace.problems.starts_with(folder);
        among(
            &is_outside.then(|| Search::new(workspace, folder).under(folder))?,
            &path,
        )
    };
    among(all, &path)
        .or_else(|| among(all, &real))
        .or_else(outside)
        .unwrap_or_default()
}
