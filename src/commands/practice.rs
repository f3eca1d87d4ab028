//! `judge practice`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::driver::say;
use super::scaffold::{Facts, Templates};
use crate::config::set_key;
use crate::files::{Fingerprint, all_or_nothing, extension, file_name, stem, write_new};
use crate::language::SOURCE_LIMIT;
use crate::model::{ATTEMPTS, Source, Status, Verdict};
use crate::problem::{Problem, find_workspace, is_untouched, select_one};
use crate::text::{command_line, read_limited, read_toml, shown};

/// Sets a problem's solutions aside, and puts a template in their place.
pub fn practice(name: &String, language: Option<&str>) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, Some(name))?;
    let problem = found.load(&workspace)?;
    let old = problem.solutions.first();
    let own = old
        .and_then(|source| problem.language_of(source))
        .map(|language| language.name.as_str());
    let (usual, text) =
        Templates::choose(&workspace, language.or(own))?.solution(&Facts::of(&problem))?;
    // Its stem may be what ties it to its cases, and its place what makes it part of a package.
    let path = match (old, &problem.stem) {
        (Some(old), _) if extension(&old.path) == extension(Path::new(&usual)) => old.path.clone(),
        (_, Some(stem)) => problem
            .folder
            .join(format!("{stem}.{}", extension(Path::new(&usual)))),
        _ => problem.folder.join(usual),
    };
    let is_own = |path: &Path| problem.solutions.iter().any(|source| source.path == path);
    let is_free = is_own(&path)
        || path.symlink_metadata().is_err()
        || is_untouched(&workspace, &problem, &Source::file(path.clone()));
    ensure!(
        is_free,
        "{} is in the way, and is no solution; rename it",
        shown(&path)
    );
    all_or_nothing(|| {
        for source in &problem.solutions {
            if !is_untouched(&workspace, &problem, source) {
                say(format!(
                    "moved {} to {}",
                    shown(&source.path),
                    shown(&set_aside(&problem, &source.path)?)
                ));
            }
            fs::remove_file(&source.path).with_context(|| {
                format!(
                    "cannot remove {}; check its folder's permissions",
                    shown(&source.path)
                )
            })?;
        }
        write_new(&path, &text)
    })?;
    let settings = problem.settings_file();
    if old.is_some_and(|old| old.path != path)
        && read_toml::<toml::Table>(&settings).is_ok_and(|keys| keys.contains_key("solution"))
    {
        set_key(
            &settings,
            "solution",
            &toml::Value::from(file_name(&path)).to_string(),
        )?;
    }
    workspace
        .cache
        .record_verdict(&found.key(), Verdict::NotJudged, &Fingerprint::default());
    say(format!(
        "write your solution in {}; `{}` shows the statement",
        shown(&path),
        command_line(&["judge", "show", &problem.id])
    ));
    Ok(Status::Success)
}

/// Copies `path` into the attempts, under the first free number.
fn set_aside(problem: &Problem, path: &Path) -> Result<PathBuf> {
    let bytes = read_limited(path, SOURCE_LIMIT)?;
    let mut number = 1_u64;
    loop {
        let target = problem.folder.join(ATTEMPTS).join(format!(
            "{}-{number}.{}",
            stem(path),
            extension(path)
        ));
        if write_new(&target, &bytes)? {
            return Ok(target);
        }
        number += 1;
    }
}
