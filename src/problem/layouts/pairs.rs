//! Cases as pairs of files: `1.in` and `1.out`, `in1.txt` and `ans1.txt`, `in/1.txt` and `out/1.txt`.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::{FileState, extension, file_name, stem, walk};
use crate::language::Languages;
use crate::model::Data;
use crate::problem::folder::Folder;
use crate::problem::{Case, PROBLEM_FILE, Problem, sources};
use crate::text::shown;

/// What a file is to its case. Of two answers, the first kind is preferred: `NAME.out` is also
/// what people call their program's own output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Input,
    Answer,
    Output,
}

/// Longer words come first, so that `input1` is not read as `in` and `put1`.
const WORDS: [(&str, Part); 11] = [
    ("inputs", Part::Input),
    ("input", Part::Input),
    ("in", Part::Input),
    ("answers", Part::Answer),
    ("answer", Part::Answer),
    ("ans", Part::Answer),
    ("expected_output", Part::Answer),
    ("expected", Part::Answer),
    ("outputs", Part::Output),
    ("output", Part::Output),
    ("out", Part::Output),
];

fn part_named(word: &str) -> Option<Part> {
    WORDS
        .iter()
        .find(|entry| entry.0.eq_ignore_ascii_case(word))
        .map(|entry| entry.1)
}

/// Splits `input_01` into its part and `_01`.
fn numbered(stem: &str) -> Option<(Part, &str)> {
    WORDS.iter().find_map(|&(word, part)| {
        let (start, rest) = stem.split_at_checked(word.len())?;
        let is_number = rest
            .trim_start_matches(['-', '_', ' '])
            .bytes()
            .all(|byte| byte.is_ascii_digit());
        (start.eq_ignore_ascii_case(word) && is_number).then_some((part, rest))
    })
}

struct Piece<'a> {
    path: &'a PathBuf,
    part: Part,
    /// The same for an input and its answer.
    key: String,
    name: String,
}

fn classify<'a>(base: &Path, path: &'a PathBuf) -> Option<Piece<'a>> {
    let inside = path.strip_prefix(base).ok()?;
    let (stem, ending) = (stem(inside), extension(inside));
    let folders = inside
        .parent()?
        .iter()
        .map(|folder| folder.to_string_lossy().into_owned());
    let mut folders: Vec<String> = folders.collect();
    let by_ending = ["in", "ans", "out"]
        .contains(&ending.as_str())
        .then(|| part_named(&ending));
    let by_folder = folders
        .iter()
        .enumerate()
        .find_map(|(at, folder)| Some((at, part_named(folder)?)));
    let by_stem = numbered(&stem).filter(|_| ending == "txt");

    let (part, key) = match (by_ending.flatten(), by_folder, by_stem) {
        (_, Some((at, part)), _) if ["txt", "", "in", "out", "ans"].contains(&ending.as_str()) => {
            folders.remove(at);
            let number = numbered(&stem).map_or(stem.as_str(), |(_, number)| number);
            (
                by_ending.flatten().unwrap_or(part),
                format!("folder:{number}"),
            )
        }
        (Some(part), _, _) if !["Makefile", "MANIFEST"].contains(&stem.as_str()) => {
            (part, format!("ending:{stem}"))
        }
        (_, _, Some((part, number))) => (part, format!("stem:{number}")),
        _ => return None,
    };
    let prefix: String = folders.iter().map(|folder| format!("{folder}/")).collect();
    Some(Piece {
        path,
        part,
        key: prefix.clone() + &key,
        name: prefix + &stem,
    })
}

fn is_tests(path: &Path) -> bool {
    ["tests", "test"].contains(&file_name(path).to_lowercase().as_str())
}

/// A folder may have such a name and yet be a problem, as after `judge new test`.
pub fn holds_cases(path: &Path, languages: &Languages) -> bool {
    let is_problem = |folder: Folder| {
        let sources = sources::sources_in(&folder, languages);
        folder.file(PROBLEM_FILE).is_some()
            || sources.iter().any(|path| sources::is_named_solution(path))
    };
    (is_tests(path) || part_named(&file_name(path)).is_some())
        && !Folder::read(path).is_ok_and(is_problem)
}

/// The files that may be cases, grouped by the folder that their names start from.
fn candidates(folder: &Folder, languages: &Languages) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
    let mut groups = Vec::new();
    let mut beside = folder.files.clone();
    for path in folder
        .folders
        .iter()
        .filter(|path| holds_cases(path, languages))
    {
        match is_tests(path) {
            true => groups.push((path.clone(), walk(path)?)),
            false => beside.extend(walk(path)?),
        }
    }
    groups.push((folder.path.clone(), beside));
    Ok(groups)
}

/// Whether the folder has an input.
pub fn has_cases(folder: &Folder, languages: &Languages) -> Result<bool> {
    Ok(candidates(folder, languages)?.iter().any(|(base, files)| {
        let mut pieces = files.iter().filter_map(|path| classify(base, path));
        pieces.any(|piece| piece.part == Part::Input && piece.path.is_file())
    }))
}

/// Adds all the folder's cases.
pub fn read_folder(folder: &Folder, problem: &mut Problem) -> Result<()> {
    for (base, files) in candidates(folder, &problem.settings.languages)? {
        read(&base, &files, problem);
    }
    Ok(())
}

/// Adds the cases among `files`, named by their paths under `base`.
pub fn read(base: &Path, files: &[PathBuf], problem: &mut Problem) {
    let pieces = files.iter().filter_map(|path| classify(base, path));
    let (inputs, answers): (Vec<Piece>, Vec<Piece>) =
        pieces.partition(|piece| piece.part == Part::Input);
    let mut by_key: BTreeMap<String, Vec<&Piece>> = BTreeMap::new();
    for answer in answers.iter().filter(|answer| !is_executable(answer.path)) {
        by_key
            .entry(answer.key.to_lowercase())
            .or_default()
            .push(answer);
    }
    let input_keys: HashSet<&str> = inputs.iter().map(|input| input.key.as_str()).collect();

    let mut used = HashSet::new();
    for input in &inputs {
        let mut own = by_key
            .get(&input.key.to_lowercase())
            .cloned()
            .unwrap_or_default();
        // `A.out` is the answer of `a.in` only if there is no `A.in`.
        own.retain(|answer| answer.key == input.key || !input_keys.contains(answer.key.as_str()));
        own.sort_by_key(|answer| (answer.key != input.key, answer.part));
        used.extend(own.iter().map(|answer| answer.path));
        if !input.path.is_file() {
            problem.warnings.push(format!(
                "{} is a dangling link or no regular file, so it is no case",
                shown(input.path)
            ));
            continue;
        }
        if let [chosen, other, ..] = own.as_slice()
            && !FileState::read(chosen.path).same_content(&FileState::read(other.path))
        {
            problem.warnings.push(format!(
                "{} is the answer, and {} differs from it; delete one",
                shown(chosen.path),
                shown(other.path)
            ));
        }
        let answer = own.first().map(|answer| Data::File(answer.path.clone()));
        problem.cases.push(Case::new(
            input.name.clone(),
            Data::File(input.path.clone()),
            answer,
        ));
    }
    for orphan in by_key
        .values()
        .flatten()
        .filter(|answer| !used.contains(answer.path))
    {
        problem.warnings.push(no_input(orphan.path));
        problem.descriptions.push(orphan.path.clone());
    }
}

/// The warning for an answer on its own.
pub fn no_input(answer: &Path) -> String {
    format!(
        "{} is an answer with no input; add the input, or delete it",
        shown(answer)
    )
}

/// A compiler's `a.out` is no answer.
fn is_executable(path: &Path) -> bool {
    let mut magic = [0; 4];
    // Opening every answer would slow a problem with thousands of cases.
    !path.parent().is_some_and(is_tests)
        && path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut magic))
            .is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}
