//! The jury's programs, and what each is meant to get.

mod expectation;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::definition::Problem;
use super::folder::Folder;
use super::folder::is_executable;
use super::layouts::kattis::{self, Metadata};
use super::layouts::{polygon, yaml};
use super::sources::program_at;
use crate::files::{extension, file_name};
use crate::language::{has_shebang, is_header, read_source};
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

impl Submission {
    fn new(
        problem: &Problem,
        path: &Path,
        source: Result<Source>,
        expectations: Vec<Expectation>,
    ) -> Self {
        let source = source.and_then(|source| verifiable(problem, source, &expectations));
        Self {
            name: problem.relative_name(path),
            source: source.map_err(|error| format!("{error:#}")),
            expectations,
        }
    }
}

/// `source` with the package's files, or why it cannot be checked against `expectations`.
fn verifiable(problem: &Problem, source: Source, expectations: &[Expectation]) -> Result<Source> {
    ensure!(
        !expectations.is_empty(),
        "its folder or tag names no verdict that can be checked"
    );
    if problem.scoring.is_none() && expectations.iter().any(|own| own.is_partial) {
        bail!("it should get a partial score, but no score is computed for this problem");
    }
    if source.path.is_file() && problem.language_of(&source).is_none() {
        let language = source.language.unwrap_or_else(|| extension(&source.path));
        bail!("its language ({language}) is not set up; add it to judge.toml");
    }
    Ok(problem.with_package_files(source))
}

/// The problem's submissions: those in a Polygon package, and those in `submissions/`.
pub fn submissions(problem: &Problem) -> Result<Vec<Submission>> {
    let folder = Folder::read(&problem.folder)?;
    let mut all = polygon_submissions(problem, &folder)?;
    if let Some(base) = folder.folder("submissions") {
        let is_legacy = kattis::is_package(&folder) && Metadata::read(&folder.path)?.is_legacy();
        all.extend(folder_submissions(problem, base, is_legacy)?);
    }
    Ok(all)
}

fn polygon_submissions(problem: &Problem, package: &Folder) -> Result<Vec<Submission>> {
    let mut all = Vec::new();
    for solution in polygon::solutions(package)? {
        let mut expectations = Vec::new();
        for tag in solution.tags {
            if let Some(mut expectation) = Expectation::named(&tag.name, false) {
                expectation.scope = tag.group.and_then(|group| glob(&group).ok());
                expectations.push(expectation);
            }
        }
        let path = solution.source.path.clone();
        let source = Ok(solution.source);
        all.push(Submission::new(problem, &path, source, expectations));
    }
    Ok(all)
}

/// The programs in folders such as `accepted/` under `base`.
fn folder_submissions(problem: &Problem, base: &Path, is_legacy: bool) -> Result<Vec<Submission>> {
    let rules_path = base.join("submissions.yaml");
    let mut rules = Rules::new();
    if rules_path.is_file() {
        rules = yaml::read(&rules_path)?;
    }
    let mut all = Vec::new();
    for group in Folder::read(base)?.folders {
        let programs = Folder::read(&group)?;
        for path in programs.files.iter().chain(&programs.folders) {
            if is_header(path) || is_compiled(path) {
                continue;
            }
            let by_folder = Expectation::named(&file_name(&group), is_legacy);
            let default = expected_results(path).or(by_folder);
            let applied = apply_rules(&rules, path.strip_prefix(base)?, default)
                .with_context(|| shown(&rules_path))?;
            let source = source_of(problem, path, &applied);
            all.push(Submission::new(problem, path, source, applied.expectations));
        }
    }
    Ok(all)
}

fn is_compiled(path: &Path) -> bool {
    ["class", "jar", "o", "obj", "pyc", "exe", "hi", "dsym"].contains(&extension(path).as_str())
        || is_executable(path)
}

/// The contents of `submissions.yaml`: a rule for each glob.
type Rules = BTreeMap<String, Option<Rule>>;

/// What all the rules together say about one submission.
#[derive(Default)]
struct AppliedRules<'a> {
    expectations: Vec<Expectation>,
    entrypoint: Option<&'a str>,
    language: Option<&'a str>,
}

/// `path` is relative to `submissions/`. The rule that has the exact name of its folder changes
/// `default`. Any other rule that matches adds to it.
fn apply_rules<'a>(
    rules: &'a Rules,
    path: &Path,
    default: Option<Expectation>,
) -> Result<AppliedRules<'a>> {
    let folder = path.parent().unwrap_or(path);
    let mut applied = AppliedRules::default();
    let mut has_own_rule = false;
    for (pattern, rule) in rules {
        let Some(rule) = rule else { continue };
        let is_own_rule = Path::new(pattern) == folder;
        has_own_rule |= is_own_rule;
        let glob = glob(pattern)?;
        if !glob.is_match(folder) && !glob.is_match(path) {
            continue;
        }
        let base = match &default {
            Some(default) if is_own_rule => default.clone(),
            _ => Expectation::default(),
        };
        applied.expectations.extend(rule.expectations(base)?);
        applied.entrypoint = rule.entrypoint.as_deref().or(applied.entrypoint);
        applied.language = rule.language.as_deref().or(applied.language);
    }
    if !has_own_rule && let Some(default) = default {
        applied.expectations.insert(0, default);
    }
    Ok(applied)
}

fn source_of(problem: &Problem, path: &Path, rules: &AppliedRules) -> Result<Source> {
    // A file whose language is stated may have any extension.
    let mut source = if rules.language.is_some() && path.is_file() {
        Source::file(path.to_owned())
    } else {
        let source = program_at(path, &problem.settings.languages, rules.entrypoint)?;
        kattis::with_kattis_language(source)
    };
    if let Some(code) = rules.language {
        source.language = Some(kattis::language_of_code(code).to_owned());
    } else if has_shebang(&source.path, "python2") {
        source.language = Some("python2".to_owned());
    }
    Ok(source)
}

/// DOMjudge lets a source list its own verdicts: `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
fn expected_results(path: &Path) -> Option<Expectation> {
    let text = read_source(path);
    let (_, rest) = text.split_once("@EXPECTED_RESULTS@:")?;
    let words = rest.lines().next()?.split([',', ' ']);
    let verdicts: Vec<Verdict> = words.filter_map(Expectation::verdicts).flatten().collect();
    if verdicts.is_empty() {
        return None;
    }
    Some(Expectation::new(&[&verdicts], &[]))
}
