//! Which two files are an input and its answer: those whose paths differ only by a word.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::{extension, file_name, stem};

/// What a file is to its case. Of two answers, the first kind is preferred: `NAME.out` is also
/// what people call their program's own output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Input,
    Answer,
    Output,
}

const WORDS: [(&str, Part); 10] = [
    ("inputs", Part::Input),
    ("input", Part::Input),
    ("in", Part::Input),
    ("answers", Part::Answer),
    ("answer", Part::Answer),
    ("ans", Part::Answer),
    ("expected", Part::Answer),
    ("outputs", Part::Output),
    ("output", Part::Output),
    ("out", Part::Output),
];

/// An input, and the files that may be its answer, the likeliest first.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    pub answers: Vec<PathBuf>,
    /// It is named so plainly that it is a case even with no answer.
    pub is_plain: bool,
}

fn part_named(word: &str) -> Option<Part> {
    let word = if word.eq_ignore_ascii_case("expected_output") {
        "expected"
    } else {
        word
    };
    WORDS
        .iter()
        .find(|entry| entry.0.eq_ignore_ascii_case(word))
        .map(|entry| entry.1)
}

/// Whether a folder's name alone says that it holds cases.
pub fn is_case_folder(path: &Path) -> bool {
    is_tests(path) || part_named(&file_name(path)).is_some()
}

/// Whether it is a folder whose name is no part of its cases' names.
pub fn is_tests(path: &Path) -> bool {
    ["tests", "test", "testcases"].contains(&file_name(path).to_lowercase().as_str())
}

/// Whether a folder is named like `sample_input`, so that its files pair with its sibling's.
pub fn has_word(path: &Path) -> bool {
    split_at_word(&file_name(path)).is_some()
}

/// The last of the words in `name`: its part, what is before it, and what is after it.
fn split_at_word(name: &str) -> Option<(Part, &str, &str)> {
    let mut end = name.len();
    for run in name.rsplit(|character: char| !character.is_alphabetic()) {
        let start = end - run.len();
        if let Some(part) = part_named(run) {
            let longer = start
                .checked_sub("expected_".len())
                .filter(|&at| name.get(at..end).and_then(part_named).is_some());
            return Some((
                longer.map_or(part, |_| Part::Answer),
                &name[..longer.unwrap_or(start)],
                &name[end..],
            ));
        }
        end = name[..start]
            .char_indices()
            .next_back()
            .map_or(0, |(at, _)| at);
    }
    None
}

struct Piece<'a> {
    path: &'a Path,
    part: Part,
    /// The same for an input and its answer.
    key: String,
    name: String,
    is_plain: bool,
}

fn classify<'a>(base: &Path, path: &'a Path) -> Option<Piece<'a>> {
    let inside = path.strip_prefix(base).ok()?;
    let (ending, by_ending) = (extension(inside), part_named(&extension(inside)));
    let has_ending = by_ending.is_some() || ["txt", "dat"].contains(&ending.as_str());
    let name = if has_ending {
        stem(inside)
    } else {
        file_name(inside)
    };
    let is_made_file = ["Makefile", "MANIFEST"].contains(&name.as_str());
    if is_made_file || !(has_ending || ending.bytes().all(|byte| byte.is_ascii_digit())) {
        return None;
    }
    let mut folders: Vec<String> = inside
        .parent()?
        .iter()
        .map(|folder| folder.to_string_lossy().into_owned())
        .collect();
    let by_folder = folders
        .iter()
        .enumerate()
        .find_map(|(at, folder)| Some((at, split_at_word(folder)?.0)));
    let in_name = split_at_word(&name);
    let numbered = in_name.filter(|(_, before, after)| {
        before.is_empty()
            && after
                .trim_start_matches(['-', '_', ' '])
                .bytes()
                .all(|byte| byte.is_ascii_digit())
    });
    let (part, key, is_plain) = match (by_folder, by_ending, in_name) {
        (Some((at, part)), ..) => {
            folders.remove(at);
            (
                by_ending.unwrap_or(part),
                format!("folder:{}", numbered.map_or(&*name, |word| word.2)),
                true,
            )
        }
        (_, Some(part), _) => (
            part,
            numbered.map_or(format!("ending:{name}"), |word| {
                format!("ending:*{}", word.2)
            }),
            ending == "in",
        ),
        (_, _, Some((part, before, after))) => {
            let is_plain =
                ending == "txt" && (numbered.is_some() || competitest_number(path).is_some());
            (part, format!("name:{before}*{after}"), is_plain)
        }
        _ => return None,
    };
    let prefix: String = folders.iter().map(|folder| format!("{folder}/")).collect();
    Some(Piece {
        path,
        part,
        key: prefix.clone() + &key,
        name: prefix + &name,
        is_plain,
    })
}

/// For a file of CompetiTest's, such as `A_input0.txt`: its source's stem, and its number.
pub fn competitest_number(path: &Path) -> Option<(String, String)> {
    let name = (extension(path) == "txt").then(|| stem(path))?;
    let (owner, rest) = name.rsplit_once('_')?;
    let number = rest.to_lowercase().strip_prefix("input")?.to_owned();
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| (owner.to_owned(), number))
}

/// The cases among `files`, named by their paths under `base`; and the answers that have no input.
pub fn match_files<'a>(
    base: &Path,
    files: impl Iterator<Item = &'a PathBuf>,
) -> (Vec<CaseFiles>, Vec<PathBuf>) {
    let pieces = files.filter_map(|path| classify(base, path));
    let (inputs, answers): (Vec<Piece>, Vec<Piece>) =
        pieces.partition(|piece| piece.part == Part::Input);
    let mut by_key: HashMap<String, Vec<&Piece>> = HashMap::new();
    for answer in &answers {
        by_key
            .entry(answer.key.to_lowercase())
            .or_default()
            .push(answer);
    }
    let input_keys: HashSet<&str> = inputs.iter().map(|input| input.key.as_str()).collect();
    let case = |input: &Piece| {
        let mut own = by_key
            .get(&input.key.to_lowercase())
            .cloned()
            .unwrap_or_default();
        // `A.out` is the answer of `a.in` only if there is no `A.in`.
        own.retain(|answer| answer.key == input.key || !input_keys.contains(answer.key.as_str()));
        own.sort_by_key(|answer| {
            (
                answer.key != input.key,
                answer.name != input.name,
                answer.part,
                std::cmp::Reverse(answer.name.len()),
            )
        });
        CaseFiles {
            name: input.name.clone(),
            input: input.path.to_owned(),
            answers: own.iter().map(|answer| answer.path.to_owned()).collect(),
            is_plain: input.is_plain,
        }
    };
    let cases: Vec<CaseFiles> = inputs.iter().map(case).collect();
    let used: HashSet<&Path> = cases
        .iter()
        .flat_map(|case| &case.answers)
        .map(PathBuf::as_path)
        .collect();
    let orphans = answers
        .iter()
        .filter(|answer| !used.contains(answer.path) && !is_bare_word(answer.path))
        .map(|answer| answer.path.to_owned())
        .collect();
    (cases, orphans)
}

/// Whether it is named like `in` or `OUTPUT`, which on its own is a scratch file or a note.
pub fn is_bare_word(path: &Path) -> bool {
    part_named(&file_name(path)).is_some()
}

/// A stem as it is compared: letter case and the kind of separator do not count.
pub fn plain_stem(stem: &str) -> String {
    stem.to_lowercase().replace(['-', ' '], "_")
}

/// The longest of `stems` that the outermost possible part of a case's name starts with.
pub fn carried_stem<'a, T>(name: &str, stems: &'a BTreeMap<String, T>) -> Option<&'a String> {
    let longest = |text: &str| {
        let is_boundary =
            |&end: &usize| match (text[..end].chars().next_back(), text[end..].chars().next()) {
                (Some(last), Some(next)) => {
                    !next.is_alphanumeric() || (last.is_alphabetic() && next.is_numeric())
                }
                (last, _) => last.is_some(),
            };
        let ends = (0..=text.len())
            .rev()
            .filter(|&end| text.is_char_boundary(end));
        ends.filter(is_boundary)
            .find_map(|end| Some(stems.get_key_value(&text[..end])?.0))
    };
    plain_stem(name).split('/').find_map(|part| {
        // As in `input_a.txt`. A bare number there is more likely the case's own.
        let after_word = part.split_once('_').filter(|(first, rest)| {
            (part_named(first).is_some() || *first == "sample")
                && (rest.len() > 2 || rest.parse::<u8>().is_err())
        });
        longest(part).or_else(|| longest(after_word?.1))
    })
}
