//! Sources that each have cases of their own: CPH's `.cph/A.cpp_HASH.prob`, and CompetiTest's
//! `A_input0.txt` and `A_output0.txt`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::companion::CompanionProblem;
use super::pairs;
use crate::files::{children, extension, file_name, stem};
use crate::language::Languages;
use crate::model::{ByteSize, Data, Source};
use crate::problem::folder::{CPH_FOLDER, Folder};
use crate::problem::{Case, Problem, sources};
use crate::text::{decode, read_limited, shown};

/// These files hold whole cases, so they may be far larger than a settings file.
pub const CASES_FILE_LIMIT: ByteSize = ByteSize::mib(64);

/// The stems of the sources that have such cases.
pub fn stems(folder: &Folder, languages: &Languages) -> Vec<String> {
    let saved = cph_files(folder);
    let numbered: Vec<_> = folder.files.iter().filter_map(competitest_part).collect();
    if saved.is_empty() && numbered.is_empty() {
        return Vec::new();
    }
    let has_cases = |path: &&PathBuf| {
        saved.contains_key(&file_name(path)) || numbered.iter().any(|part| part.owner == stem(path))
    };
    let sources = sources::sources_in(folder, languages).into_iter();
    let mut stems: Vec<String> = sources.filter(has_cases).map(|path| stem(path)).collect();
    stems.sort();
    stems.dedup();
    stems
}

/// Reads the source with the stem `owner`, and its cases.
pub fn read(folder: &Folder, owner: &str, problem: &mut Problem) -> Result<()> {
    let problems = stems(folder, &problem.settings.languages);
    let mut own = sources::sources_in(folder, &problem.settings.languages);
    own.retain(|path| stem(path) == owner);
    let is_other = |path: &&PathBuf| stem(path) != owner && problems.contains(&stem(path));
    let neighbours: Arc<Vec<PathBuf>> =
        Arc::new(folder.files.iter().filter(is_other).cloned().collect());
    let saved = cph_files(folder);
    if own.iter().any(|path| saved.contains_key(&file_name(path))) {
        own.retain(|path| saved.contains_key(&file_name(path)));
    }
    problem.solutions = own
        .into_iter()
        .map(|path| Source {
            neighbours: neighbours.clone(),
            ..Source::file(path.clone())
        })
        .collect();
    read_cases(folder, owner, problem)
}

/// Reads its cases alone.
pub fn read_cases(folder: &Folder, owner: &str, problem: &mut Problem) -> Result<()> {
    let mut saved = cph_files(folder);
    saved.retain(|source, _| stem(Path::new(source)) == owner && folder.file(source).is_some());
    if let Some(path) = saved.into_values().max_by_key(|path| modified(path)) {
        read_cph(path, problem)?;
    }
    read_competitest(folder, owner, problem);
    Ok(())
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}

/// The newest `.prob` for each source's name. The hash is of a path that may be another machine's.
fn cph_files(folder: &Folder) -> BTreeMap<String, PathBuf> {
    if !folder.has_cph {
        return BTreeMap::new();
    }
    let mut paths: Vec<PathBuf> = children(&folder.path.join(CPH_FOLDER)).collect();
    paths.retain(|path| extension(path) == "prob" && path.is_file());
    paths.sort_by_cached_key(|path| (modified(path), path.clone()));
    let with_source = |path: PathBuf| {
        let name = stem(&path);
        let source = name.strip_prefix('.').unwrap_or(&name).rsplit_once('_')?.0;
        Some((source.to_owned(), path))
    };
    paths.into_iter().filter_map(with_source).collect()
}

fn read_cph(path: PathBuf, problem: &mut Problem) -> Result<()> {
    let text = decode(&read_limited(&path, CASES_FILE_LIMIT)?);
    let task: CompanionProblem = serde_json::from_str(&text).map_err(|error| {
        anyhow!(
            "{}: {error}; correct the file, or save the problem again in CPH",
            shown(&path)
        )
    })?;
    let settings = &mut problem.settings;
    settings.limits.time = task.time_limit().unwrap_or(settings.limits.time);
    settings.limits.memory = task.memory_limit().unwrap_or(settings.limits.memory);
    settings.input_file = task.input_file().or(settings.input_file.take());
    settings.output_file = task.output_file().or(settings.output_file.take());
    problem.url = task.link();
    problem.interactive = task.interactive.unwrap_or(false);
    problem.title = Some(task.name).filter(|name| !name.is_empty());
    for (test, number) in task.tests.into_iter().zip(1_u32..) {
        // CPH has no way to say "no answer yet" but an empty box.
        let answer = test.output.filter(|answer| !answer.is_empty());
        let answer = answer.map(|answer| Data::Bytes(answer.into()));
        problem.cases.push(Case::new(
            number.to_string(),
            Data::Bytes(test.input.into()),
            answer,
        ));
    }
    problem.descriptions.push(path);
    Ok(())
}

struct Numbered<'a> {
    path: &'a PathBuf,
    owner: String,
    is_input: bool,
    number: String,
}

fn competitest_part(path: &PathBuf) -> Option<Numbered<'_>> {
    let name = (extension(path) == "txt").then(|| stem(path))?;
    let (owner, part) = name.rsplit_once('_')?;
    let word = part.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_input = word.eq_ignore_ascii_case("input");
    (is_input || word.eq_ignore_ascii_case("output"))
        .then(|| Numbered {
            path,
            owner: owner.to_owned(),
            is_input,
            number: part[word.len()..].to_owned(),
        })
        .filter(|part| !part.number.is_empty() && path.is_file())
}

fn read_competitest(folder: &Folder, owner: &str, problem: &mut Problem) {
    let parts = folder
        .files
        .iter()
        .filter_map(competitest_part)
        .filter(|part| part.owner == owner);
    let (inputs, answers): (Vec<Numbered>, Vec<Numbered>) = parts.partition(|part| part.is_input);
    let mut answers: BTreeMap<String, &PathBuf> = answers
        .into_iter()
        .map(|answer| (answer.number, answer.path))
        .collect();
    for input in inputs {
        let answer = answers.remove(&input.number).cloned().map(Data::File);
        problem.cases.push(Case::new(
            input.number,
            Data::File(input.path.clone()),
            answer,
        ));
    }
    problem
        .warnings
        .extend(answers.into_values().map(|path| pairs::no_input(path)));
}
