//! A cargo-compete package: `src/bin/a.rs`, with its cases in `testcases/a.yml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::{CASES_FILE_LIMIT, yaml};
use crate::config::parse_duration;
use crate::files::{normalize, stem, walk};
use crate::model::{Comparison, Data, Mode, Tolerance};
use crate::problem::{Case, Problem};
use crate::text::{decode, read_limited, read_toml, shown};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: serde_json::Value,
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
    matching: serde_json::Value,
}

/// Takes the cases and limits in the file at `path`.
pub fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    problem.url = link(&read_toml(&problem.folder.join("Cargo.toml"))?, &stem(path));
    let suite = yaml::parse(&decode(&read_limited(path, CASES_FILE_LIMIT)?), path)?;
    read_suite(suite, path, problem).with_context(|| shown(path))
}

fn link(manifest: &toml::Value, name: &str) -> Option<String> {
    let keys = ["package", "metadata", "cargo-compete", "bin"];
    let binaries = keys
        .iter()
        .try_fold(manifest, |table, key| table.get(key))?
        .as_table()?;
    let (_, binary) = binaries.iter().find(|(key, binary)| {
        binary
            .get("alias")
            .and_then(toml::Value::as_str)
            .unwrap_or(key)
            == name
    })?;
    Some(binary.get("problem")?.as_str()?.to_owned())
}

fn read_suite(suite: Suite, path: &Path, problem: &mut Problem) -> Result<()> {
    match suite.kind.as_str() {
        "Batch" => {}
        "Interactive" => problem.interactive = true,
        // What it writes for a problem that cannot be submitted to.
        "Unsubmittable" => return Ok(()),
        other => bail!("`type: {other}` is not supported; only Batch and Interactive are"),
    }
    let settings = &mut problem.settings;
    settings.limits.time = time_limit(&suite.timelimit)?.unwrap_or(settings.limits.time);
    settings.comparison = comparison(&suite.matching)?.unwrap_or(settings.comparison);

    let mut add = |entry: &Entry, name: String, input: Data, answer: Option<Data>| -> Result<()> {
        problem.cases.push(Case {
            time_limit: time_limit(&entry.timelimit)?,
            comparison: comparison(&entry.matching)?,
            ..Case::new(name, input, answer)
        });
        Ok(())
    };
    for (entry, number) in suite.cases.iter().flatten().zip(1_u32..) {
        let name = entry.name.clone().unwrap_or_else(|| number.to_string());
        let answer = entry.out.clone().map(|answer| Data::Bytes(answer.into()));
        add(entry, name, Data::Bytes(entry.input.clone().into()), answer)?;
    }
    for entry in suite.extend.iter().flatten() {
        if entry.kind == "SystemTestCases" {
            problem.warnings.push(format!(
                "{} extends to SystemTestCases, which are not among its files, so only the \
                 rest are run; download them, and name them with `type: Text`",
                shown(path)
            ));
            continue;
        }
        if entry.kind != "Text" {
            bail!(
                "`extend` with `type: {}` is not supported; use `type: Text` with the files",
                entry.kind
            );
        }
        let base = normalize(&path.with_file_name("").join(&entry.path));
        let mut answers = matching_files(&base, entry.out.as_deref().unwrap_or_default())?;
        for (name, input) in matching_files(&base, &entry.input)? {
            let answer = answers.remove(&name).map(Data::File);
            add(entry, name, Data::File(input), answer)?;
        }
    }
    Ok(())
}

/// The files under `base` that fit a pattern in the style of `.gitignore`, by stem.
fn matching_files(base: &Path, pattern: &str) -> Result<BTreeMap<String, PathBuf>> {
    let anchored = match pattern.contains('/') {
        true => pattern.trim_start_matches('/').to_owned(),
        false => format!("**/{pattern}"),
    };
    let glob = globset::GlobBuilder::new(&anchored)
        .literal_separator(true)
        .build()?
        .compile_matcher();
    let fits = |path: &PathBuf| {
        path.is_file()
            && path
                .strip_prefix(base)
                .is_ok_and(|inside| glob.is_match(inside))
    };
    Ok(walk(base)?
        .into_iter()
        .filter(fits)
        .map(|path| (stem(&path), path))
        .collect())
}

fn time_limit(text: &Option<String>) -> Result<Option<Duration>> {
    let parse = |text: &str| {
        parse_duration(text)
            .with_context(|| format!("`timelimit: {text}` is no time; write it like `2s`"))
    };
    text.as_deref().map(parse).transpose()
}

fn comparison(matching: &serde_json::Value) -> Result<Option<Comparison>> {
    let bound = |name: &str| {
        yaml::scalar(&matching["Float"][name])
            .parse()
            .unwrap_or(0.0)
    };
    let tolerance = matching.get("Float").map(|_| Tolerance {
        absolute: bound("absolute_error"),
        relative: bound("relative_error"),
        covers_integers: true,
    });
    let mode = match matching.as_str() {
        _ if matching.is_null() => return Ok(None),
        Some("Exact") => Mode::Exact,
        Some("Lines") => Mode::Lines,
        Some("SplitWhitespace") => Mode::Tokens,
        None if tolerance.is_some() => Mode::Words,
        _ => {
            let first_key = matching
                .as_object()
                .and_then(|table| table.keys().next().cloned());
            bail!(
                "`match: {}` is not supported; use Exact, Lines, SplitWhitespace or Float, and \
                 add a checker file if the answer needs one",
                first_key.unwrap_or_else(|| yaml::scalar(matching))
            )
        }
    };
    Ok(Some(Comparison {
        mode,
        tolerance,
        ..Comparison::default()
    }))
}
