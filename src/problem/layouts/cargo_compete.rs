//! A cargo-compete package: `src/bin/a.rs`, with its cases in `testcases/a.yml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use toml::{Table, Value};

use super::beside::CASES_FILE_LIMIT;
use super::yaml;
use crate::config::{anchor_paths, parse_duration};
use crate::files::{extension, normalize, stem, walk};
use crate::model::{Comparison, Mode, Tolerance};
use crate::problem::folder::Folder;
use crate::problem::{Case, Data, Problem, Source};
use crate::text::{decode, read_limited, read_settings, shown};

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

pub fn stems(folder: &Folder) -> Vec<String> {
    if folder.file("Cargo.toml").is_none() || folder.folder("testcases").is_none() {
        return Vec::new();
    }
    let sources = Folder::read(&folder.path.join("src/bin")).map(|binaries| binaries.files);
    let sources = sources.unwrap_or_default().into_iter();
    sources
        .filter(|path| extension(path) == "rs")
        .map(|path| stem(&path))
        .collect()
}

pub fn read(folder: &Folder, name: &str, problem: &mut Problem) -> Result<()> {
    problem.solutions = vec![Source::file(folder.path.join(format!("src/bin/{name}.rs")))];
    read_package(folder, name, problem)?;
    let path = folder.path.join(format!("testcases/{name}.yml"));
    if path.exists() {
        let suite = yaml::parse(&decode(&read_limited(&path, CASES_FILE_LIMIT)?), &path)?;
        read_suite(suite, &path, problem).with_context(|| shown(&path))?;
        problem.descriptions.push(path);
    }
    Ok(())
}

fn read_manifest(path: &Path) -> Result<Table> {
    let text = read_settings(path)?;
    text.parse().map_err(|error: toml::de::Error| {
        let line = text[..error.span().map_or(0, |span| span.start)]
            .matches('\n')
            .count()
            + 1;
        anyhow!(
            "{}:{line}: {}; correct the file",
            shown(path),
            error.message()
        )
    })
}

fn at<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}

fn crates_at(manifest: &Table, keys: &[&str], folder: &Path) -> Table {
    let mut crates = at(manifest, keys)
        .and_then(Value::as_table)
        .cloned()
        .unwrap_or_default();
    anchor_paths(&mut crates, folder);
    crates
}

/// Gives the problem the package's edition, crates and library.
fn read_package(folder: &Folder, name: &str, problem: &mut Problem) -> Result<()> {
    let path = folder.path.join("Cargo.toml");
    let manifest = read_manifest(&path)?;
    let mut crates = crates_at(&manifest, &["dependencies"], &folder.path);
    let mut edition = at(&manifest, &["package", "edition"]).cloned();
    problem.descriptions.push(path);

    for above in folder
        .path
        .ancestors()
        .filter(|above| above.join("Cargo.toml").is_file())
    {
        let Ok(outer) = read_manifest(&above.join("Cargo.toml")) else {
            continue;
        };
        if !outer.contains_key("workspace") {
            continue;
        }
        let shared = crates_at(&outer, &["workspace", "dependencies"], above);
        for (name, dependency) in crates
            .iter_mut()
            .filter(|entry| entry.1.get("workspace").is_some())
        {
            *dependency = inherit(shared.get(name), dependency);
        }
        if edition.as_ref().is_some_and(Value::is_table) {
            edition = at(&outer, &["workspace", "package", "edition"]).cloned();
        }
        problem.descriptions.push(above.join("Cargo.toml"));
        break;
    }
    if let Some(package) = at(&manifest, &["package", "name"]).and_then(Value::as_str)
        && folder.path.join("src/lib.rs").is_file()
    {
        let own = Table::from_iter([("path".into(), folder.path.display().to_string().into())]);
        crates.insert(package.to_owned(), own.into());
    }
    let binaries = at(&manifest, &["package", "metadata", "cargo-compete", "bin"]);
    problem.url = binaries.and_then(Value::as_table).and_then(|binaries| {
        let is_ours = |(key, binary): &(&String, &Value)| {
            binary.get("alias").and_then(Value::as_str).unwrap_or(key) == name
        };
        Some(
            binaries
                .iter()
                .find(is_ours)?
                .1
                .get("problem")?
                .as_str()?
                .to_owned(),
        )
    });

    let languages = &mut problem.settings.languages;
    let mut rust = languages.named("rust").cloned().unwrap_or_default();
    rust.dependencies.extend(crates);
    rust.lock_file = folder.file("Cargo.lock").cloned();
    problem.descriptions.extend(rust.lock_file.clone());
    if let Some(edition) = edition.as_ref().and_then(Value::as_str) {
        rust.standards = vec![format!("--edition={edition}")];
    }
    languages.put(rust);
    Ok(())
}

/// A `workspace = true` dependency: the workspace's entry, with the features of both.
fn inherit(shared: Option<&Value>, own: &Value) -> Value {
    let mut merged = match shared {
        Some(Value::Table(table)) => table.clone(),
        Some(version) => Table::from_iter([("version".to_owned(), version.clone())]),
        None => return own.clone(),
    };
    let lists = [merged.get("features"), own.get("features")];
    let features: Vec<Value> = lists
        .into_iter()
        .flatten()
        .filter_map(Value::as_array)
        .flatten()
        .cloned()
        .collect();
    merged.insert("features".to_owned(), features.into());
    merged.into()
}

fn read_suite(suite: Suite, path: &Path, problem: &mut Problem) -> Result<()> {
    match suite.kind.as_str() {
        "Batch" => {}
        "Interactive" => problem.interactive = true,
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
        None if tolerance.is_some() => Mode::Lines,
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
