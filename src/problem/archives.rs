//! Notices a zip archive of cases that has been dropped into a problem.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::definition::Problem;
use super::pairing::cases_among;
use crate::files::{children, extension, is_litter};
use crate::model::Data;
use crate::text::shown;

/// A larger input is known by its size alone, so that no large file is read before a verdict.
const LARGEST_COMPARED: u64 = 4096;

/// Whether the file is named like a zip archive.
pub fn is_zip(path: &Path) -> bool {
    extension(path) == "zip"
}

/// A warning for each of the problem's archives that has a new input, or the answer to an open one.
pub fn archive_warnings(problem: &Problem) -> Vec<String> {
    let mut warnings = Vec::new();
    for path in archives_of(problem) {
        if has_new_case(&path, problem) == Some(true) {
            let path = shown(&path);
            let command = problem.target.command("add").option("--input", &path);
            warnings.push(format!(
                "{path} has cases that are not used; `{command}` adds them"
            ));
        }
    }
    warnings
}

/// In a folder of several problems, an archive is `A.zip`, or is among the cases of `A`.
fn archives_of(problem: &Problem) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    match &problem.stem {
        Some(stem) => {
            paths.push(problem.folder.join(format!("{stem}.zip")));
            paths.extend(children(&problem.folder.join("tests").join(stem)));
        }
        None => paths.extend(children(&problem.folder).chain(children(&problem.cases_folder()))),
    }
    paths.retain(|path| is_zip(path) && path.is_file());
    paths.sort();
    paths
}

/// `None` if it cannot be read, as while it is being copied.
fn has_new_case(path: &Path, problem: &Problem) -> Option<bool> {
    let mut archive = ZipArchive::new(File::open(path).ok()?).ok()?;
    let mut indexes = HashMap::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).ok()?;
        let name = entry.name().ok()?.replace('\\', "/");
        if entry.is_file() && !name.split('/').any(|part| part != "." && is_litter(part)) {
            indexes.insert(PathBuf::from(name), index);
        }
    }
    let mut has_answer = HashMap::new();
    for case in &problem.cases {
        *has_answer.entry(mark_of(&case.input)?).or_default() |= case.answer.is_some();
    }
    for case in cases_among(indexes.keys().collect()) {
        let entry = archive.by_index(indexes[&case.input]).ok()?;
        let known = has_answer.get(&mark(entry.size(), entry)?);
        if known.is_none_or(|has_answer: &bool| !has_answer && !case.answers.is_empty()) {
            return Some(true);
        }
    }
    Some(false)
}

/// An input's size, and its bytes if it is small.
type Mark = (u64, Vec<u8>);

fn mark(size: u64, contents: impl Read) -> Option<Mark> {
    let mut bytes = Vec::new();
    if size <= LARGEST_COMPARED {
        contents.take(size).read_to_end(&mut bytes).ok()?;
    }
    Some((size, bytes))
}

fn mark_of(input: &Data) -> Option<Mark> {
    match input {
        Data::File(path) => mark(path.metadata().ok()?.len(), File::open(path).ok()?),
        Data::Bytes(bytes) => mark(bytes.len() as u64, bytes.as_slice()),
    }
}
