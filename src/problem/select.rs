//! From what the user typed to the problems that they mean.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use super::Found;
use super::address::Address;
use super::definition::Role;
use super::discover::{all_problems, problems_under};
use super::pairing::{Pairing, role_of};
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::normalize;
use crate::language::{EntryPoint, Language, read_source};
use crate::text::{list, shown, suggestion};

/// With no names: the problem that the current folder is in, or else all of them.
pub fn select(workspace: &Workspace, names: &[String]) -> Result<Vec<Found>> {
    let all = all_problems(workspace);
    if names.is_empty() {
        let current = around(&all, &Workspace::current_folder()?);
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
                    solution: is_solution(workspace, &found, &named).then(|| named.clone()),
                    ..found
                }),
        );
    }
    let mut seen = HashSet::new();
    selected.retain(|found: &Found| seen.insert((found.key(), found.solution.clone())));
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

/// Whether the file is a program that answers the problem, and not a module, a helper or a case.
fn is_solution(workspace: &Workspace, found: &Found, path: &Path) -> bool {
    let has_entry =
        |language: &Language| language.entry_point(&read_source(path)) != EntryPoint::Absent;
    let may_be = !found.pairing.modules.iter().any(|module| module == path)
        && role_of(path).is_none_or(|(role, _)| role == Role::Brute);
    path.is_file()
        && (found.pairing.solutions.iter().any(|own| own == path)
            || (may_be && workspace.settings.languages.of(path).is_some_and(has_entry)))
}

/// The problems that have files at or under `path`, of those in the innermost problem folder that it is in.
fn around(all: &[Found], path: &Path) -> Vec<Found> {
    let Some(innermost) = all
        .iter()
        .map(|found| &found.folder)
        .filter(|folder| path.starts_with(folder))
        .max()
    else {
        return Vec::new();
    };
    let has_file = |found: &Found| {
        let Pairing {
            solutions,
            helpers,
            data,
            cases,
            ..
        } = &*found.pairing;
        let cases = cases
            .iter()
            .flat_map(|case| case.answers.iter().chain([&case.input]));
        solutions
            .iter()
            .chain(helpers)
            .chain(data)
            .chain(cases)
            .any(|file| file.starts_with(path))
    };
    let own = filtered(all, |found| {
        found.folder.starts_with(path) || has_file(found)
    });
    if own.is_empty() {
        filtered(all, |found| found.folder == *innermost)
    } else {
        own
    }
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
        filtered(all, |found| {
            found.stem().is_some() && found.id.eq_ignore_ascii_case(id)
        }),
        filtered(all, |found| found.id.starts_with(id)),
        filtered(all, |found| last_part(found) == lower),
        filtered(all, |found| last_part(found).starts_with(&lower)),
    ];
    match likely
        .into_iter()
        .find(|found| !found.is_empty())
        .or_else(|| by_contest(workspace, all, id))
    {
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

/// The problems that a name such as `2099A` or `abc300_a` means, by their ids or else their URLs.
fn by_contest(workspace: &Workspace, all: &[Found], name: &str) -> Option<Vec<Found>> {
    let squeeze = |text: &str| {
        text.to_lowercase()
            .replace(|character: char| !character.is_alphanumeric(), "")
    };
    let wanted = squeeze(name);
    let by_id = |found: &Found| {
        found
            .id
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([0])
            .any(|at| squeeze(&found.id[at..]) == wanted)
    };
    let by_url = |found: &Found| {
        let place = found
            .load(workspace)
            .ok()
            .and_then(|problem| Address::of(&problem.url?).in_contest);
        place.is_some_and(|(contest, index)| squeeze(&(contest + &index)) == wanted)
    };
    let tests: [&dyn Fn(&Found) -> bool; 2] = [&by_id, &by_url];
    tests
        .into_iter()
        .map(|test| filtered(all, test))
        .find(|found| !found.is_empty())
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
        [below, around(all, path)]
            .into_iter()
            .find(|found| !found.is_empty())
    };
    let outside = || {
        let folder = if path.is_dir() { &path } else { path.parent()? };
        let is_outside = !workspace.problems.starts_with(folder);
        among(
            &is_outside.then(|| problems_under(workspace, folder))?,
            &path,
        )
    };
    among(all, &path)
        .or_else(|| among(all, &real))
        .or_else(outside)
        .unwrap_or_default()
}
