//! CPH's `.cph/.A.cpp_HASH.prob`. The hash is of a path that may be another machine's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::companion::CompanionProblem;
use super::layout::{FileLayout, read_cases_file};
use crate::files::{children, extension, stem};
use crate::model::{Data, Mode, Source};
use crate::problem::definition::{Case, Problem, Protocol};
use crate::problem::folder::CPH_FOLDER;
use crate::problem::role::Role;
use crate::text::{decode, shown};

pub const LAYOUT: FileLayout = FileLayout {
    is_file,
    source_name,
    read,
};

pub fn is_file(path: &Path) -> bool {
    extension(path) == "prob"
}

/// The newest such file for each source in `folder`.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = children(&folder.join(CPH_FOLDER))
        .filter(|path| is_file(path) && path.is_file())
        .collect();
    let modified = |path: &Path| path.metadata().ok()?.modified().ok();
    paths.sort_by_cached_key(|path| (modified(path), path.clone()));
    let mut newest = BTreeMap::new();
    for path in paths {
        let source = source_name(&path).map(|name| name.trim_start_matches('.').to_owned());
        newest.insert(source, path);
    }
    newest.into_values().collect()
}

/// `A.cpp`, for `.cph/.A.cpp_HASH.prob`.
fn source_name(path: &Path) -> Option<String> {
    if !path.parent()?.ends_with(CPH_FOLDER) {
        return None;
    }
    let stem = stem(path);
    let (name, _hash) = stem.strip_prefix('.').unwrap_or(&stem).rsplit_once('_')?;
    Some(name.to_owned())
}

/// The file name of the checker that the problem uses, if it has one.
pub fn checker_name(path: &Path) -> Option<String> {
    last_component(&parse(path).ok()?.custom_checker_path?).map(str::to_owned)
}

/// Takes the file's cases, limits and checker.
fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let saved = parse(path)?;
    let settings = &mut problem.settings;
    settings.compare_as(Mode::Trimmed);
    settings.limits.time = saved.time_limit().unwrap_or(settings.limits.time);
    settings.limits.memory = saved.memory_limit().unwrap_or(settings.limits.memory);
    settings.input_file = saved.input_file().or(settings.input_file.take());
    settings.output_file = saved.output_file().or(settings.output_file.take());
    settings.main_class = saved.unusual_main_class();
    problem.url = saved.link();
    problem.interactive = saved.interactive.unwrap_or(false);
    problem.title = Some(saved.name).filter(|name| !name.is_empty());
    if let Some(checker) = &saved.custom_checker_path
        && !problem.has_helper(Role::Checker)
    {
        add_checker(checker, path, problem)?;
    }
    for (test, number) in saved.tests.into_iter().zip(1_u32..) {
        // In CPH, an empty answer means that there is none yet. But its checkers need no answer.
        let answer = test
            .output
            .filter(|answer| !answer.is_empty() || problem.protocol == Protocol::Cph)
            .map(|answer| Data::Bytes(answer.into()));
        let input = Data::Bytes(test.input.into());
        let case = Case::new(number.to_string(), input, answer);
        problem.cases.push(case);
    }
    Ok(())
}

/// `saved_path` may be another machine's, so a file of that name beside the source comes first.
fn add_checker(saved_path: &str, file: &Path, problem: &mut Problem) -> Result<()> {
    let Some(name) = last_component(saved_path) else {
        return Ok(());
    };
    let mut script = problem.folder.join(name);
    if !script.is_file() {
        script = problem.folder.join(saved_path.trim());
    }
    if !script.is_file() {
        let file = shown(file);
        bail!("{file}: its checker {saved_path} is not there; put {name} beside the source");
    }
    let mut source = Source::file(script);
    source.language = Some("python".to_owned());
    problem.helpers.push((Role::Checker, source));
    problem.protocol = Protocol::Cph;
    Ok(())
}

fn parse(path: &Path) -> Result<CompanionProblem> {
    serde_json::from_str(&decode(&read_cases_file(path)?)).map_err(|error| {
        let file = shown(path);
        anyhow!("{file}: {error}; correct the file, or save the problem again in CPH")
    })
}

/// The file name in a Unix or Windows path.
fn last_component(path: &str) -> Option<&str> {
    let name = path.trim().rsplit(['/', '\\']).next()?;
    if name.is_empty() { None } else { Some(name) }
}
