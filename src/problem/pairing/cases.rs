//! Which two files are an input and its answer: those whose paths differ only by a word.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::{extension, file_name, stem};
use crate::problem::folder::is_tests;
use crate::problem::layouts::competitest::InputName;

/// What a file is to its case. An `Answer` is preferred to an `Output`, because `NAME.out` is also
/// what people call their program's own output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Input,
    Answer,
    Output,
}

impl Part {
    fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "inputs" | "input" | "in" => Some(Self::Input),
            "answers" | "answer" | "ans" | "expected" | "expected_output" => Some(Self::Answer),
            "outputs" | "output" | "out" => Some(Self::Output),
            _ => None,
        }
    }
}

/// An input, and the files that may be its answer, the likeliest first.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    pub answers: Vec<PathBuf>,
    /// It is named so plainly that it is a case even with no answer.
    pub is_plain: bool,
}

impl CaseFiles {
    pub(super) fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Whether it is clearly a case, and not a scratch file.
    pub(super) fn is_certain(&self) -> bool {
        self.is_plain || self.has_answer()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.answers.iter().chain([&self.input])
    }
}

/// Whether a folder's name alone says that it holds cases.
pub fn is_case_folder(path: &Path) -> bool {
    is_tests(path) || is_bare_word(path)
}

/// Whether it is named like `in` or `OUTPUT`. Such a file on its own is a scratch file or a note.
pub fn is_bare_word(path: &Path) -> bool {
    Part::named(&file_name(path)).is_some()
}

/// Whether a folder is named like `sample_input`, so that its files pair with its sibling's.
pub fn has_word(path: &Path) -> bool {
    last_word(&file_name(path)).is_some()
}

/// A name, split around a word such as `input`.
#[derive(Clone, Copy)]
struct Word<'a> {
    part: Part,
    before: &'a str,
    after: &'a str,
}

impl Word<'_> {
    /// Whether the name is only the word and perhaps a number, as `input_1` is.
    fn is_numbered(&self) -> bool {
        self.before.is_empty() && is_digits(self.after.trim_start_matches(['-', '_', ' ']))
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The last word in `name` that names a `Part`.
fn last_word(name: &str) -> Option<Word<'_>> {
    let mut end = name.len();
    for run in name.rsplit(|character: char| !character.is_alphabetic()) {
        let mut start = end - run.len();
        // `expected_output` counts as one word.
        if let Some(longer) = start.checked_sub("expected_".len())
            && name.get(longer..end).and_then(Part::named).is_some()
            && Part::named(run).is_some()
        {
            start = longer;
        }
        if let Some(part) = Part::named(&name[start..end]) {
            return Some(Word {
                part,
                before: &name[..start],
                after: &name[end..],
            });
        }
        let separator = name[..start].char_indices().next_back();
        end = separator.map_or(0, |(at, _)| at);
    }
    None
}

/// A file that is named like an input or an answer.
struct Candidate<'a> {
    path: &'a Path,
    part: Part,
    /// The same for an input and its answer.
    key: String,
    name: String,
    is_plain: bool,
}

/// The file's name without its extension. `None` if files of its type are never cases.
fn case_name(path: &Path) -> Option<String> {
    let extension = extension(path);
    let name = if Part::named(&extension).is_some() || extension == "txt" || extension == "dat" {
        stem(path)
    } else if is_digits(&extension) {
        file_name(path)
    } else {
        return None;
    };
    // `Makefile.in` and `MANIFEST.in` belong to build tools.
    if name == "Makefile" || name == "MANIFEST" {
        return None;
    }
    Some(name)
}

/// Removes the first of `folders` that is named like `in` or `sample_output`, and gives its part.
fn remove_part_folder(folders: &mut Vec<String>) -> Option<Part> {
    let index = folders.iter().position(|name| last_word(name).is_some())?;
    last_word(&folders.remove(index)).map(|word| word.part)
}

/// Looks for the word that gives the file's part: in its folders, its extension, and then its name.
fn classify<'a>(base: &Path, path: &'a Path) -> Option<Candidate<'a>> {
    let relative = path.strip_prefix(base).ok()?;
    let name = case_name(relative)?;
    let extension = extension(relative);
    let by_extension = Part::named(&extension);
    let folders = relative.parent()?.iter();
    let mut folders: Vec<String> = folders.map(|name| name.to_string_lossy().into()).collect();
    let word = last_word(&name);
    let number = word.filter(Word::is_numbered).map(|word| word.after);
    let (part, key, is_plain);
    if let Some(by_folder) = remove_part_folder(&mut folders) {
        part = by_extension.unwrap_or(by_folder);
        key = format!("folder:{}", number.unwrap_or(&name));
        is_plain = true;
    } else if let Some(by_extension) = by_extension {
        part = by_extension;
        key = match number {
            Some(number) => format!("extension:*{number}"),
            None => format!("extension:{name}"),
        };
        is_plain = extension == "in";
    } else {
        let word = word?;
        part = word.part;
        key = format!("name:{}*{}", word.before, word.after);
        is_plain = extension == "txt" && (number.is_some() || InputName::of(path).is_some());
    }
    let prefix: String = folders.iter().map(|folder| format!("{folder}/")).collect();
    Some(Candidate {
        path,
        part,
        key: format!("{prefix}{key}"),
        name: format!("{prefix}{name}"),
        is_plain,
    })
}

/// The result of `match_files`.
pub struct Matched {
    pub cases: Vec<CaseFiles>,
    /// The answers that have no input.
    pub orphans: Vec<PathBuf>,
}

/// Finds the cases among `files`, and names them by their paths under `base`.
pub fn match_files<'a>(base: &Path, files: impl IntoIterator<Item = &'a PathBuf>) -> Matched {
    let candidates = files.into_iter().filter_map(|path| classify(base, path));
    let (inputs, answers): (Vec<_>, Vec<_>) = candidates.partition(|file| file.part == Part::Input);
    let mut by_key: HashMap<String, Vec<&Candidate>> = HashMap::new();
    for answer in &answers {
        let key = answer.key.to_lowercase();
        by_key.entry(key).or_default().push(answer);
    }
    let input_keys: HashSet<&String> = inputs.iter().map(|input| &input.key).collect();
    let mut cases = Vec::new();
    let mut used = HashSet::new();
    for input in &inputs {
        let own = by_key.get(&input.key.to_lowercase());
        let mut own = own.cloned().unwrap_or_default();
        // `A.out` is the answer of `a.in` only if there is no `A.in`.
        own.retain(|answer| answer.key == input.key || !input_keys.contains(&answer.key));
        used.extend(own.iter().map(|answer| answer.path));
        cases.push(case_of(input, own));
    }
    let paths = answers.iter().map(|answer| answer.path);
    let orphans = paths.filter(|path| !used.contains(path) && !is_bare_word(path));
    let orphans = orphans.map(Path::to_owned).collect();
    Matched { cases, orphans }
}

fn case_of(input: &Candidate, mut answers: Vec<&Candidate>) -> CaseFiles {
    answers.sort_by_key(|answer| {
        (
            answer.key != input.key,
            answer.name != input.name,
            answer.part,
            Reverse(answer.name.len()),
        )
    });
    CaseFiles {
        name: input.name.clone(),
        input: input.path.to_owned(),
        answers: answers.iter().map(|answer| answer.path.into()).collect(),
        is_plain: input.is_plain,
    }
}

/// A stem as it is compared: letter case and the kind of separator do not count.
pub fn plain_stem(stem: &str) -> String {
    stem.to_lowercase().replace(['-', ' '], "_")
}

/// The key of `stems` that a case is named after. The outermost part of its name is tried first.
pub fn carried_stem<'a, T>(name: &str, stems: &'a BTreeMap<String, T>) -> Option<&'a String> {
    let name = plain_stem(name);
    name.split('/').find_map(|part| {
        longest_prefix(part, stems).or_else(|| longest_prefix(after_first_word(part)?, stems))
    })
}

/// The `a` of `input_a` or `sample_a`. A small number there is more likely the case's own.
fn after_first_word(name: &str) -> Option<&str> {
    let (first, rest) = name.split_once('_')?;
    let is_small_number = rest.len() <= 2 && rest.parse::<u8>().is_ok();
    if is_small_number || (Part::named(first).is_none() && first != "sample") {
        return None;
    }
    Some(rest)
}

/// The longest key of `stems` that `text` starts with, if a word of `text` ends there.
fn longest_prefix<'a, T>(text: &str, stems: &'a BTreeMap<String, T>) -> Option<&'a String> {
    for (at, last) in text.char_indices().rev() {
        let (prefix, rest) = text.split_at(at + last.len_utf8());
        let ends_word = rest.chars().next().is_none_or(|next| {
            !next.is_alphanumeric() || (last.is_alphabetic() && next.is_numeric())
        });
        if ends_word && let Some((stem, _)) = stems.get_key_value(prefix) {
            return Some(stem);
        }
    }
    None
}
