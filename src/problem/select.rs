//! From what the user typed to the problems that they mean.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use super::address::Address;
use super::discover::{all_problems, problems_under};
use super::found::Found;
use super::pairing::Pairing;
use super::role::{HelperName, Role};
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::{normalize, stem};
use crate::language::{EntryPoint, read_source};
use crate::text::{list, shown, suggestion};

/// With no names: the problem that the current folder is in, or else all of them.
pub fn select(workspace: &Workspace, names: &[String]) -> Result<Vec<Found>> {
    select_by(workspace, names, Naming::AnyPart)
}

/// The one problem that `name` means, if a part from the middle of a name does not count. Where
/// `judge new sum` finds none, it creates `sum`, and does not take `two-sum`.
pub fn select_existing(workspace: &Workspace, name: &str) -> Option<Found> {
    let mut selected = select_by(workspace, &[name.to_owned()], Naming::Start).ok()?;
    let last = selected.pop();
    if selected.is_empty() { last } else { None }
}

/// What may stand for a whole name.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Start,
    AnyPart,
}

fn select_by(workspace: &Workspace, names: &[String], naming: Naming) -> Result<Vec<Found>> {
    let all = all_problems(workspace);
    if names.is_empty() {
        let current = Workspace::current_folder()?;
        if all.is_empty() {
            return Err(no_problems(workspace));
        }
        // Without settings, the root is above the current folder only to reach some files there.
        let near = if workspace.is_declared() {
            around(&all, &current)
        } else {
            under_or_around(&all, &current)
        };
        return Ok(near.unwrap_or(all));
    }
    let mut selected = Vec::new();
    let mut seen = HashSet::new();
    for name in names {
        let path = normalize(&std::path::absolute(name).unwrap_or_default());
        for mut found in matching(workspace, &all, name, naming)? {
            let parent = found.folder.parent();
            let is_below = parent.is_some_and(|parent| parent.starts_with(&path));
            found.is_named = !is_below && !is_in_set(&found, name);
            if is_solution(workspace, &found, &path) {
                found.solution = Some(path.clone());
            }
            if seen.insert((found.key(), found.solution.clone())) {
                selected.push(found);
            }
        }
    }
    Ok(selected)
}

/// As `select`, for a command that takes one problem.
pub fn select_one(workspace: &Workspace, name: Option<&String>) -> Result<Found> {
    let selected = select(workspace, name.cloned().as_slice())?;
    match selected.as_slice() {
        [only] => Ok(only.clone()),
        several => bail!(
            "this command takes one problem; name one of {}",
            ids(several)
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

/// The problems that pass `test`, or `None` if none does.
fn find_all(all: &[Found], test: impl Fn(&Found) -> bool) -> Option<Vec<Found>> {
    let found: Vec<Found> = all.iter().filter(|found| test(found)).cloned().collect();
    if found.is_empty() { None } else { Some(found) }
}

/// Whether `set` is the start of the problem's id, as `uva` is of `uva/100`.
fn is_in_set(found: &Found, set: &str) -> bool {
    let rest = found.id.strip_prefix(set.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.starts_with('/'))
}

/// Whether the user, by naming the file, means it as the solution. A helper, or a module that the
/// problem uses, only stands for its problem.
fn is_solution(workspace: &Workspace, found: &Found, path: &Path) -> bool {
    if found.pairing.solutions.iter().any(|own| own == path) {
        return true;
    }
    let is_helper = HelperName::of(path).is_some_and(|name| name.role != Role::Brute);
    is_source(workspace, path) && !is_helper && !is_module_of(&found.pairing, workspace, path)
}

fn is_source(workspace: &Workspace, path: &Path) -> bool {
    path.is_file() && workspace.settings.languages.of(path).is_some()
}

/// Whether `path` is no program, and another of the problem's sources names it.
fn is_module_of(pairing: &Pairing, workspace: &Workspace, path: &Path) -> bool {
    let Some(language) = workspace.settings.languages.of(path) else {
        return false;
    };
    let sources = [&pairing.solutions, &pairing.helpers, &pairing.modules];
    let mut related = sources
        .into_iter()
        .flatten()
        .filter(|it| language.owns(it) && *it != path);
    language.entry_point_at(path, &read_source(path)) != EntryPoint::Main
        && related.any(|source| language.names_module(&read_source(source), path))
}

/// The problem of a source that the user names, although the pairing rule made none of it.
fn lone_source(workspace: &Workspace, path: &Path) -> Option<Found> {
    let folder = path.parent()?;
    let pairing = Pairing {
        folder: folder.to_owned(),
        stem: Some(stem(path)),
        label: Some(stem(path)),
        solutions: vec![path.to_owned()],
        ..Pairing::default()
    };
    let root = if folder.starts_with(&workspace.problems) {
        &workspace.problems
    } else {
        folder
    };
    Some(Found::new(root, pairing))
}

/// The problems that `name` means. A name that is not exact must fit only one.
fn matching(
    workspace: &Workspace,
    all: &[Found],
    name: &str,
    naming: Naming,
) -> Result<Vec<Found>> {
    let id = name.trim_end_matches('/');
    let exact = find_all(all, |found| found.id == id)
        .or_else(|| at_path(workspace, all, Path::new(name)))
        .or_else(|| find_all(all, |found| is_in_set(found, id)));
    if let Some(found) = exact {
        return Ok(found);
    }
    let mut found = by_abbreviation(all, id).or_else(|| by_contest(workspace, all, id));
    if found.is_none() && naming == Naming::AnyPart {
        found = by_part(workspace, all, id);
    }
    match found {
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

/// The problems whose id is `name` in another letter case, or starts with it, or has it at the
/// start of its last part.
fn by_abbreviation(all: &[Found], name: &str) -> Option<Vec<Found>> {
    let lower = name.to_lowercase();
    let last_part = |found: &Found| {
        let last = found.id.rsplit('/').next();
        last.unwrap_or_default().to_lowercase()
    };
    let in_other_case =
        |found: &Found| found.stem().is_some() && found.id.eq_ignore_ascii_case(name);
    find_all(all, in_other_case)
        .or_else(|| find_all(all, |found| found.id.starts_with(name)))
        .or_else(|| find_all(all, |found| last_part(found) == lower))
        .or_else(|| find_all(all, |found| last_part(found).starts_with(&lower)))
}

/// The problems that a name such as `2099A` or `abc300_a` means, by their ids or else their URLs.
fn by_contest(workspace: &Workspace, all: &[Found], name: &str) -> Option<Vec<Found>> {
    let wanted = alphanumeric(name);
    let by_id = |found: &Found| {
        let mut starts = found.id.match_indices('/').map(|(at, _)| at).chain([0]);
        starts.any(|at| alphanumeric(&found.id[at..]) == wanted)
    };
    let by_url = |found: &Found| name_in_url(workspace, found).as_ref() == Some(&wanted);
    find_all(all, by_id).or_else(|| find_all(all, by_url))
}

/// The problems whose id or title holds `part`. One or two letters would be in a name by chance.
fn by_part(workspace: &Workspace, all: &[Found], part: &str) -> Option<Vec<Found>> {
    if part.len() < 3 {
        return None;
    }
    let part = part.to_lowercase();
    let holds = |text: &str| text.to_lowercase().contains(&part);
    let title = |found: &Found| found.load(workspace).ok()?.title;
    find_all(all, |found| {
        holds(&found.id) || title(found).is_some_and(|it| holds(&it))
    })
}

/// Whether `name` is the problem's contest and its index there, as `2099A` is for `cf/2099/a`.
pub fn has_contest_name(found: &Found, name: &str) -> bool {
    let mut parts = found.id.rsplit('/');
    match (parts.next(), parts.next()) {
        (Some(index), Some(contest)) => {
            alphanumeric(&[contest, index].concat()) == alphanumeric(name)
        }
        _ => false,
    }
}

/// The contest and the index in the problem's URL, such as `2099a`.
fn name_in_url(workspace: &Workspace, found: &Found) -> Option<String> {
    let url = found.load(workspace).ok()?.url?;
    let (contest, index) = Address::of(&url).in_contest?;
    Some(alphanumeric(&(contest + &index)))
}

/// The letters and digits of `text`, in lower case.
fn alphanumeric(text: &str) -> String {
    let lower = text.to_lowercase();
    lower.replace(|character: char| !character.is_alphanumeric(), "")
}

/// The problems in a folder, or the one that a file belongs to. It may be outside the workspace.
fn at_path(workspace: &Workspace, all: &[Found], path: &Path) -> Option<Vec<Found>> {
    let path = std::path::absolute(path).ok()?;
    if !path.exists() {
        return None;
    }
    let path = normalize(&path);
    let found = holding_path(workspace, all, &path);
    let takes_it = |found: &Found| {
        found.stem().is_none()
            || found.pairing.has_file_in(&path)
            || !is_solution(workspace, found, &path)
    };
    if is_source(workspace, &path) && !found.iter().flatten().any(takes_it) {
        return Some(vec![lone_source(workspace, &path)?]);
    }
    found
}

fn holding_path(workspace: &Workspace, all: &[Found], path: &Path) -> Option<Vec<Found>> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if let Some(found) = under_or_around(all, path).or_else(|| under_or_around(all, &real)) {
        return Some(found);
    }
    let folder = if path.is_dir() { path } else { path.parent()? };
    if workspace.problems.starts_with(folder) {
        return None;
    }
    under_or_around(&problems_under(workspace, folder), path)
}

fn under_or_around(all: &[Found], path: &Path) -> Option<Vec<Found>> {
    find_all(all, |found| found.folder.starts_with(path)).or_else(|| around(all, path))
}

/// If `path` is in a problem's folder: the problems that have files at or under `path`, or else
/// those of the innermost such folder. Otherwise, those that keep their cases there.
fn around(all: &[Found], path: &Path) -> Option<Vec<Found>> {
    let folders = all.iter().map(|found| &found.folder);
    let Some(innermost) = folders.filter(|folder| path.starts_with(folder)).max() else {
        return find_all(all, |found| {
            !found.folder.starts_with(path) && found.pairing.has_file_in(path)
        });
    };
    let is_there =
        |found: &Found| found.folder.starts_with(path) || found.pairing.has_file_in(path);
    find_all(all, is_there).or_else(|| find_all(all, |found| found.folder == *innermost))
}
