//! CPH's `.cph/.A.cpp_HASH.prob`. The hash is of a path that may be another machine's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};

use super::CASES_FILE_LIMIT;
use super::companion::CompanionProblem;
use crate::files::{children, extension, stem};
use crate::model::{Data, Mode, Source};
use crate::problem::definition::{Case, Problem, Protocol, Role};
use crate::problem::folder::CPH_FOLDER;
use crate::text::{decode, read_limited, shown};

/// The newest such file for each source in `folder`.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = children(&folder.join(CPH_FOLDER))
        .filter(|path| extension(path) == "prob" && path.is_file())
        .collect();
    paths.sort_by_cached_key(|path| {
        (
            path.metadata()
                .and_then(|metadata| metadata.modified())
                .ok(),
            path.clone(),
        )
    });
    let by_source = paths.into_iter().map(|path| {
        (
            stem(&path)
                .trim_start_matches('.')
                .rsplit_once('_')
                .map(|parts| parts.0.to_owned()),
            path,
        )
    });
    by_source
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

fn parse(path: &Path) -> Result<CompanionProblem> {
    serde_json::from_str(&decode(&read_limited(path, CASES_FILE_LIMIT)?)).map_err(|error| {
        anyhow!(
            "{}: {error}; correct the file, or save the problem again in CPH",
            shown(path)
        )
    })
}

fn last_part(path: &str) -> Option<&str> {
    path.trim()
        .rsplit(['/', '\\'])
        .next()
        .filter(|name| !name.is_empty())
}

/// The file name of the checker that the problem uses, if it has one.
pub fn checker_name(path: &Path) -> Option<String> {
    last_part(&parse(path).ok()?.custom_checker_path?).map(str::to_owned)
}

/// Takes the file's cases, limits and checker.
pub fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let saved = parse(path)?;
    let settings = &mut problem.settings;
    settings.compare_as(Mode::Trimmed);
    settings.limits.time = saved.time_limit().unwrap_or(settings.limits.time);
    settings.limits.memory = saved.memory_limit().unwrap_or(settings.limits.memory);
    settings.input_file = saved.input_file().or(settings.input_file.take());
    settings.output_file = saved.output_file().or(settings.output_file.take());
    problem.url = saved.link();
    problem.interactive = saved.interactive.unwrap_or(false);
    problem.title = Some(saved.name).filter(|name| !name.is_empty());
    let stated = saved.custom_checker_path.unwrap_or_default();
    if let Some(name) = last_part(&stated).filter(|_| {
        problem
            .helpers
            .iter()
            .all(|helper| helper.0 != Role::Checker)
    }) {
        let script = [
            problem.folder.join(name),
            problem.folder.join(stated.trim()),
        ]
        .into_iter()
        .find(|path| path.is_file());
        let script = script.with_context(|| {
            format!(
                "{}: its checker {stated} is not there; put {name} beside the source",
                shown(path)
            )
        })?;
        problem.helpers.push((
            Role::Checker,
            Source {
                language: Some("python".to_owned()),
                ..Source::file(script)
            },
        ));
        problem.protocol = Protocol::Cph;
    }
    for (test, number) in saved.tests.into_iter().zip(1_u32..) {
        // CPH has no way to say "no answer yet" but an empty box. Its checkers need none.
        let answer = test
            .output
            .filter(|answer| !answer.is_empty() || problem.protocol == Protocol::Cph);
        problem.cases.push(Case::new(
            number.to_string(),
            Data::Bytes(test.input.into()),
            answer.map(|answer| Data::Bytes(answer.into())),
        ));
    }
    Ok(())
}
