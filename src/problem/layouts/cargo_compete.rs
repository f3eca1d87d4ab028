//! A cargo-compete package: `src/bin/a.rs`, with its cases in `testcases/a.yml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::layout::{FileLayout, compile_glob, read_cases_file};
use super::yaml;
use crate::files::{extension, normalize, stem, walk};
use crate::model::{Comparison, Data, Integers, Mode, Tolerance};
use crate::problem::definition::{Case, Problem};
use crate::text::{decode, parse_duration, read_toml, shown};

pub const LAYOUT: FileLayout = FileLayout {
    is_file: |path| extension(path) == "yml",
    // Such a file holds cases only in a Cargo package, which `tool_files` recognises.
    source_name: |_| None,
    read,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Value,
    cases: Option<Vec<Entry>>,
    extend: Option<Vec<Entry>>,
}

/// A case; or under `extend`, the patterns of some files that hold cases.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(rename = "type")]
    kind: String,
    name: Option<String>,
    path: String,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Value,
}

impl Entry {
    /// A case with this entry's time limit and comparison.
    fn case(&self, name: String, input: Data, answer: Option<Data>) -> Result<Case> {
        Ok(Case {
            time_limit: time_limit(self.timelimit.as_deref())?,
            comparison: comparison(&self.matching)?,
            ..Case::new(name, input, answer)
        })
    }
}

/// Takes the cases and limits in the file at `path`.
fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let manifest = read_toml(&problem.folder.join("Cargo.toml"))?;
    problem.url = problem_url(&manifest, &stem(path));
    let suite = yaml::parse(&decode(&read_cases_file(path)?), path)?;
    read_suite(&suite, path, problem).with_context(|| shown(path))
}

fn problem_url(manifest: &toml::Value, name: &str) -> Option<String> {
    let metadata = manifest.get("package")?.get("metadata")?;
    for (key, binary) in metadata.get("cargo-compete")?.get("bin")?.as_table()? {
        let alias = binary.get("alias").and_then(toml::Value::as_str);
        if alias.unwrap_or(key) == name {
            // An older cargo-compete writes a table.
            let problem = binary.get("problem")?;
            return Some(problem.get("url").unwrap_or(problem).as_str()?.to_owned());
        }
    }
    None
}

fn read_suite(suite: &Suite, path: &Path, problem: &mut Problem) -> Result<()> {
    match suite.kind.as_str() {
        "Batch" => {}
        "Interactive" => problem.interactive = true,
        // cargo-compete writes this for a problem that takes no submissions.
        "Unsubmittable" => return Ok(()),
        other => bail!("`type: {other}` is not supported; only Batch and Interactive are"),
    }
    let settings = &mut problem.settings;
    settings.limits.time = time_limit(suite.timelimit.as_deref())?.unwrap_or(settings.limits.time);
    settings.comparison = comparison(&suite.matching)?.unwrap_or(settings.comparison);
    for (entry, number) in suite.cases.iter().flatten().zip(1_u32..) {
        let name = entry.name.clone().unwrap_or_else(|| number.to_string());
        let input = Data::Bytes(entry.input.clone().into());
        let answer = entry.out.clone().map(|answer| Data::Bytes(answer.into()));
        problem.cases.push(entry.case(name, input, answer)?);
    }
    for entry in suite.extend.iter().flatten() {
        match entry.kind.as_str() {
            "Text" => add_case_files(entry, path, problem)?,
            "SystemTestCases" => problem.warnings.push(format!(
                "{} extends to SystemTestCases, which are not among its files, so only the rest \
                 are run; download them, and name them with `type: Text`",
                shown(path)
            )),
            other => bail!(
                "`extend` with `type: {other}` is not supported; use `type: Text` with the files"
            ),
        }
    }
    Ok(())
}

fn add_case_files(entry: &Entry, suite_path: &Path, problem: &mut Problem) -> Result<()> {
    let base = normalize(&suite_path.with_file_name("").join(&entry.path));
    let mut answers = matching_files(&base, entry.out.as_deref().unwrap_or_default())?;
    for (name, input) in matching_files(&base, &entry.input)? {
        let answer = answers.remove(&name).map(Data::File);
        let case = entry.case(name, Data::File(input), answer)?;
        problem.cases.push(case);
    }
    Ok(())
}

/// The files under `base` that match a pattern in the style of `.gitignore`, by stem.
fn matching_files(base: &Path, pattern: &str) -> Result<BTreeMap<String, PathBuf>> {
    let glob = if pattern.contains('/') {
        compile_glob(pattern.trim_start_matches('/'))?
    } else {
        compile_glob(&format!("**/{pattern}"))?
    };
    let mut files = BTreeMap::new();
    for path in walk(base)? {
        if path.is_file() && glob.is_match(path.strip_prefix(base)?) {
            files.insert(stem(&path), path);
        }
    }
    Ok(files)
}

fn time_limit(text: Option<&str>) -> Result<Option<Duration>> {
    let Some(text) = text else {
        return Ok(None);
    };
    match parse_duration(text) {
        Some(time) => Ok(Some(time)),
        None => bail!("`timelimit: {text}` is not a time; write it like `2s`"),
    }
}

fn comparison(matching: &Value) -> Result<Option<Comparison>> {
    if matching.is_null() {
        return Ok(None);
    }
    let tolerance = matching.get("Float").map(tolerance);
    let mode = match matching.as_str() {
        Some("Exact") => Mode::Exact,
        Some("Lines") => Mode::Lines,
        Some("SplitWhitespace") => Mode::Tokens,
        None if tolerance.is_some() => Mode::Words,
        _ => {
            let first_key = matching.as_object().and_then(|table| table.keys().next());
            bail!(
                "`match: {}` is not supported; use Exact, Lines, SplitWhitespace or Float, and \
                 add a checker file if the answer needs one",
                first_key.cloned().unwrap_or_else(|| yaml::scalar(matching))
            )
        }
    };
    Ok(Some(Comparison {
        mode,
        tolerance,
        ..Comparison::default()
    }))
}

fn tolerance(float: &Value) -> Tolerance {
    let bound = |name: &str| yaml::scalar(&float[name]).parse().unwrap_or(0.0);
    Tolerance {
        absolute: bound("absolute_error"),
        relative: bound("relative_error"),
        integers: Integers::AnyNumber,
    }
}
