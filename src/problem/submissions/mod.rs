//! The jury's programs, and what each is meant to get.

mod expectation;
mod rules;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::answers::is_executable;
use super::definition::Problem;
use super::folder::Folder;
use super::layouts::kattis::{self, Metadata};
use super::layouts::{polygon, yaml};
use super::sources::program_at;
use crate::files::{extension, file_name};
use crate::language::is_header;
use crate::language::read_source;
use crate::model::{Source, Verdict};
use crate::text::shown;
use expectation::glob;
use rules::Rule;

pub use expectation::Expectation;

/// One of the jury's programs.
pub struct Submission {
    /// Its path in the problem's folder.
    pub name: String,
    /// Or why it cannot be run.
    pub source: Result<Source, String>,
    /// Every one must hold.
    pub expectations: Vec<Expectation>,
}

/// All that the problem has.
pub fn submissions(problem: &Problem) -> Result<Vec<Submission>> {
    let folder = Folder::read(&problem.folder)?;
    let mut all = Vec::new();
    for polygon::TaggedSolution { source, tags } in polygon::solutions(&folder)? {
        let expected = |(group, tag): &(Option<String>, String)| {
            Some(Expectation {
                scope: group.as_deref().and_then(|group| glob(group).ok()),
                ..Expectation::named(tag, true)?
            })
        };
        all.push(submission(
            problem,
            &source.path.clone(),
            Ok(source),
            tags.iter().filter_map(expected).collect(),
        ));
    }
    let Some(base) = folder.folder("submissions") else {
        return Ok(all);
    };
    let is_legacy = kattis::is_package(&folder) && Metadata::read(&problem.folder)?.is_legacy();
    let rules_path = base.join("submissions.yaml");
    let rules: BTreeMap<String, Option<Rule>> = if rules_path.is_file() {
        yaml::read(&rules_path)?
    } else {
        BTreeMap::new()
    };
    for group in Folder::read(base)?.folders {
        let programs = Folder::read(&group)?;
        for path in programs
            .files
            .iter()
            .chain(&programs.folders)
            .filter(|path| !is_header(path) && !is_compiled(path))
        {
            let default = tagged(path).or(Expectation::named(&file_name(&group), is_legacy));
            all.push(
                under_rules(problem, base, path, default, &rules)
                    .with_context(|| shown(&rules_path))?,
            );
        }
    }
    Ok(all)
}

fn is_compiled(path: &Path) -> bool {
    ["class", "jar", "o", "obj", "pyc", "exe", "hi", "dsym"].contains(&extension(path).as_str())
        || is_executable(path)
}

/// The rule with its folder's very name changes `default`. Any other that matches adds to it.
fn under_rules(
    problem: &Problem,
    base: &Path,
    path: &Path,
    default: Option<Expectation>,
    rules: &BTreeMap<String, Option<Rule>>,
) -> Result<Submission> {
    let inside = path.strip_prefix(base)?;
    let group = inside.parent().unwrap_or(inside);
    let has_own = rules
        .iter()
        .any(|(pattern, rule)| Path::new(pattern) == group && rule.is_some());
    let (mut expectations, mut entry, mut language) = (
        Vec::from_iter(default.clone().filter(|_| !has_own)),
        None,
        None,
    );
    for (pattern, rule) in rules
        .iter()
        .filter_map(|(pattern, rule)| Some((pattern, rule.as_ref()?)))
    {
        let glob = glob(pattern)?;
        if glob.is_match(group) || glob.is_match(inside) {
            expectations.extend(
                rule.expectations(
                    default
                        .clone()
                        .filter(|_| Path::new(pattern) == group)
                        .unwrap_or_default(),
                )?,
            );
            (entry, language) = (
                rule.entrypoint.as_deref().or(entry),
                rule.language.as_deref().or(language),
            );
        }
    }
    let source = match language.map(|code| kattis::language_of_code(code).to_owned()) {
        Some(language) if path.is_file() => Ok(Source {
            language: Some(language),
            ..Source::file(path.to_owned())
        }),
        language => program_at(path, &problem.settings.languages, entry)
            .map(kattis::with_kattis_language)
            .map(with_python_version)
            .map(|source| Source {
                language: language.or(source.language),
                ..source
            }),
    };
    Ok(submission(
        problem,
        path,
        source.map(|source| Source {
            constants: problem.constants.clone(),
            ..source
        }),
        expectations,
    ))
}

fn submission(
    problem: &Problem,
    path: &Path,
    source: Result<Source>,
    expectations: Vec<Expectation>,
) -> Submission {
    let source = source
        .map_err(|error| format!("{error:#}"))
        .and_then(|source| {
            if expectations.is_empty() {
                Err("its folder or tag names no verdict that can be checked".to_owned())
            } else if problem.scoring.is_none()
                && expectations
                    .iter()
                    .any(|expectation| expectation.is_partial)
            {
                Err(
                    "it is to get a partial score, and no score is computed for this problem"
                        .to_owned(),
                )
            } else if source.path.is_file() && problem.language_of(&source).is_none() {
                let language = source.language.unwrap_or_else(|| extension(path));
                Err(format!(
                    "its language ({language}) is not set up; add it to judge.toml"
                ))
            } else {
                Ok(problem.with_included(source))
            }
        });
    Submission {
        name: problem.name_of(&Source::file(path.to_owned())),
        source,
        expectations,
    }
}

fn with_python_version(source: Source) -> Source {
    let text = read_source(&source.path);
    let first_line = text.lines().next().filter(|line| line.starts_with("#!"));
    match first_line.is_some_and(|line| line.contains("python2")) {
        true => Source {
            language: Some("python2".to_owned()),
            ..source
        },
        false => source,
    }
}

/// DOMjudge lets a source list its own verdicts: `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
fn tagged(path: &Path) -> Option<Expectation> {
    let text = read_source(path);
    let line = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
    let verdicts: Vec<Verdict> = line
        .split([',', ' '])
        .filter_map(Expectation::verdicts)
        .flatten()
        .collect();
    (!verdicts.is_empty()).then(|| Expectation::new(&[&verdicts], &[]))
}
