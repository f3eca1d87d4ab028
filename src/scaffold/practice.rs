//! Replaces a problem's solutions with a template, and keeps them as earlier attempts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::templates::{TemplateValues, Templates};
use crate::config::{Workspace, set_key};
use crate::files::{all_or_nothing, extension, file_name, stem, write_new};
use crate::language::SOURCE_LIMIT;
use crate::model::{ATTEMPTS, Source};
use crate::problem::{Problem, is_untouched};
use crate::text::{read_limited, read_toml, shown};

/// Returns the path of the new solution. `on_move` gets the old and new path of each attempt.
pub fn reset_solution(
    workspace: &Workspace,
    problem: &Problem,
    language: Option<&str>,
    on_move: impl Fn(&Path, &Path),
) -> Result<PathBuf> {
    let templates = Templates::for_problem(workspace, problem, language)?;
    let (usual_name, text) = templates.solution(&TemplateValues::of(problem))?;
    let path = solution_path(problem, Path::new(&usual_name));
    let is_free = problem.solutions.iter().any(|source| source.path == path)
        || path.symlink_metadata().is_err()
        || is_untouched(workspace, problem, &Source::file(path.clone()));
    ensure!(
        is_free,
        "{} exists already, and is not a solution; rename it",
        shown(&path)
    );
    all_or_nothing(|| {
        for source in &problem.solutions {
            if !is_untouched(workspace, problem, source) {
                on_move(&source.path, &copy_to_attempts(problem, &source.path)?);
            }
            fs::remove_file(&source.path).with_context(|| {
                let name = shown(&source.path);
                format!("cannot remove {name}; check its folder's permissions")
            })?;
        }
        write_new(&path, &text)
    })?;
    update_setting(problem, &path)?;
    Ok(path)
}

/// The old path is kept if it can be: the stem may link the solution to its cases, and the folder
/// may make it part of a package.
fn solution_path(problem: &Problem, usual_name: &Path) -> PathBuf {
    let wanted = extension(usual_name);
    if let Some(old) = problem.solutions.first()
        && extension(&old.path) == wanted
    {
        return old.path.clone();
    }
    match &problem.stem {
        Some(stem) => problem.folder.join(format!("{stem}.{wanted}")),
        None => problem.folder.join(usual_name),
    }
}

/// The copy gets the first free number.
fn copy_to_attempts(problem: &Problem, path: &Path) -> Result<PathBuf> {
    let bytes = read_limited(path, SOURCE_LIMIT)?;
    let mut number = 1_u64;
    loop {
        let name = format!("{}-{number}.{}", stem(path), extension(path));
        let target = problem.folder.join(ATTEMPTS).join(name);
        if write_new(&target, &bytes)? {
            return Ok(target);
        }
        number += 1;
    }
}

/// Makes the `solution` setting, if there is one, name the new file.
fn update_setting(problem: &Problem, path: &Path) -> Result<()> {
    let settings = problem.settings_file();
    let has_moved = problem
        .solutions
        .first()
        .is_some_and(|old| old.path != path);
    if has_moved
        && let Ok(keys) = read_toml::<toml::Table>(&settings)
        && keys.contains_key("solution")
    {
        let name = toml::Value::from(file_name(path));
        set_key(&settings, "solution", &name.to_string())?;
    }
    Ok(())
}
