//! What a name says: which problem it is about, if any.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::files::stem;

/// A folder with such a name holds cases. A plural counts too.
const CASE_WORDS: &str = "ans answer case data download example expected fixture in input io out \
    output resource sample test testcase testdata";

/// These describe a case or a solution, and name no problem.
const DESCRIBING_WORDS: &str = "basic big bin build code corner custom debug easy edge extra full \
    group hard hidden large main max min mod my official practice public random release secret set \
    simple small sol solution src stress subtask temp tmp validation";

/// `c` is left out, because it is more often a problem.
const LANGUAGES: &str = "c++ cpp cs csharp go golang haskell java javascript js kotlin kt py \
    python rs ruby rust scala ts typescript";

/// A folder with such a name holds programs that are not one's own solutions.
const TOOL_WORDS: &str = "attempt cmakefiles gen generator lib library note script submission \
    template tool util validator venv";

fn is_among(list: &str, word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    list.split(' ').any(|it| it == word || it == singular)
}

fn runs(name: &str, is_kept: fn(char) -> bool) -> impl Iterator<Item = &str> {
    name.split(move |it| !is_kept(it))
        .filter(|run| !run.is_empty())
}

/// A name as the functions here take it: letter case and the kind of separator do not count.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace(['-', ' '], "_")
}

pub fn plain_stem(path: &Path) -> String {
    plain(&stem(path))
}

/// The plain names in the path from `top` down to `path`.
pub fn path_names(top: &Path, path: &Path) -> Vec<String> {
    let names = path.strip_prefix(top).unwrap_or(path).iter();
    names
        .map(|name| plain(tested_class(&name.to_string_lossy())))
        .collect()
}

/// `Sum`, for a folder that is named after its unit test, `SumTest` or `SumIT`.
fn tested_class(name: &str) -> &str {
    let class = name.strip_suffix("Test").or(name.strip_suffix("IT"));
    class
        .filter(|class| class.ends_with(char::is_lowercase))
        .unwrap_or(name)
}

/// A name as it is looked up: `two_sum` is `twosum` and `day01` is `day1`, but `a_1` is not `a1`.
pub fn key(name: &str) -> String {
    let mut key = String::new();
    for word in name.split('_') {
        let joins = key.ends_with(char::is_alphabetic) && word.starts_with(char::is_alphabetic);
        if !key.is_empty() && !joins {
            key.push('_');
        }
        key.push_str(word);
    }
    match key.split_once('0') {
        Some((letters, number))
            if !letters.is_empty()
                && letters.chars().all(char::is_alphabetic)
                && number.starts_with(char::is_numeric) =>
        {
            format!("{letters}{number}")
        }
        _ => key,
    }
}

/// Whether it is like `samples` or `test_data`.
pub fn is_case_word(name: &str) -> bool {
    name.split('_').all(|word| is_among(CASE_WORDS, word))
}

pub fn is_language(name: &str) -> bool {
    is_among(LANGUAGES, name.trim_end_matches(char::is_numeric))
}

/// The same, among folders that may all be languages.
pub fn may_be_language(name: &str) -> bool {
    name == "c" || is_language(name)
}

pub fn is_tool_word(name: &str) -> bool {
    is_among(TOOL_WORDS, name)
}

/// Whether it is like `sample_1` or `max_1000`, and not like `input_705`.
pub fn only_describes(name: &str) -> bool {
    let words = || runs(name, char::is_alphabetic);
    if words().all(|word| is_among(CASE_WORDS, word)) {
        let is_large = |word: &str| word.chars().all(char::is_numeric) && !is_case_number(word);
        return words().next().is_some() && !name.split('_').any(is_large);
    }
    words().all(|word| is_among(CASE_WORDS, word) || is_among(DESCRIBING_WORDS, word))
}

/// Whether it is like `7`, `007` or `2_10`. A larger number may be a problem's.
pub fn is_case_number(name: &str) -> bool {
    let is_small = |number: &str| number.len() <= 2 || number.starts_with('0');
    !name.contains(char::is_alphabetic) && runs(name, char::is_numeric).all(is_small)
}

/// Whether no part of a path such as `large/1` names a problem.
pub fn names_no_problem(path: &str) -> bool {
    let mut parts = path.split('/');
    parts.all(|part| is_case_number(part) || only_describes(part))
}

/// Whether it is like `a` or `b2`, as a problem of every contest is.
pub fn is_letter(name: &str) -> bool {
    name.len() <= 2 && name.starts_with(char::is_alphabetic)
}

/// The parts of a case's name that may say whose it is, the outermost first. They end at a folder
/// such as `abc2` or `c`: what is inside that is not about the programs outside it.
pub fn subjects(name: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = name.split('/').collect();
    let is_numbered = |part: &str| part.contains(char::is_numeric) && !only_describes(part);
    if let Some(last) = parts
        .iter()
        .position(|part| is_numbered(part) || id_form(part).is_some())
    {
        parts.truncate(last + 1);
    }
    parts
}

/// The names that `part` starts with, the longest first, each with the rest of `part`. In
/// `input_a_1`, they start after the first word.
pub fn leading_names(part: &str) -> Vec<(&str, &str)> {
    let mut names = Vec::new();
    for (at, last) in part.char_indices().rev() {
        let (name, rest) = part.split_at(at + last.len_utf8());
        let continues =
            |next: char| next.is_alphabetic() || (last.is_numeric() && next.is_numeric());
        if rest.is_empty() || (last.is_alphanumeric() && !rest.starts_with(continues)) {
            names.push((name, rest));
        }
    }
    if let Some((first, rest)) = part.split_once('_')
        && is_case_word(first)
        && !(rest.len() <= 2 && is_case_number(rest))
    {
        names.extend(leading_names(rest));
    }
    names
}

/// Whether `name` is among the leading names of `part`.
pub fn starts_with_name(part: &str, name: &str) -> bool {
    leading_names(part)
        .iter()
        .any(|(own, _)| key(own) == key(name))
}

fn first_word(name: &str) -> Option<&str> {
    runs(name, char::is_alphanumeric).next()
}

/// What the ids of one site's problems have in common: `b` and `c`, or `p1001` and `p999`, give
/// the same. `None` if the name does not start with an id.
pub fn id_form(name: &str) -> Option<String> {
    let id = first_word(name)?;
    let mut form = Vec::new();
    for letters in id.split(char::is_numeric) {
        if letters.len() == 1 && ("a"..="h").contains(&letters) {
            form.push("a");
        } else if letters.len() <= 3 || is_among("prob problem task", letters) {
            form.push(letters);
        } else {
            return None;
        }
    }
    form.dedup();
    let is_id = form == ["a"] || (id.contains(char::is_numeric) && !only_describes(id));
    if is_id { Some(form.join("0")) } else { None }
}

/// The `a` of `a_maze` or `problem_a`, or the `1001` of `p1001`.
pub fn id_of(stem: &str) -> Option<&str> {
    let mut rests = ["problem", "prob", "task", "p"]
        .iter()
        .filter_map(|it| stem.strip_prefix(it));
    let is_id = |word: &&str| id_form(word).is_some() && !is_case_number(word);
    let after_prefix = rests.find_map(|rest| first_word(rest).filter(is_id));
    after_prefix.or(first_word(stem).filter(is_id))
}

/// Whether two of the names start with the ids of different problems.
pub fn has_several_ids<'a>(names: impl IntoIterator<Item = &'a String>) -> bool {
    let ids: HashSet<&str> = names
        .into_iter()
        .filter_map(|name| first_word(name))
        .collect();
    let mut seen = HashSet::new();
    let mut forms = ids.into_iter().filter_map(id_form);
    forms.any(|form| !seen.insert(form))
}

/// Whether `name` has all of `base` in it, as `maze2` and `old_maze` have `maze`.
pub fn is_variant(name: &str, base: &str) -> bool {
    let is_name = base.len() >= 3 && base.contains(char::is_alphabetic) && !only_describes(base);
    is_name && name.contains(base)
}

/// Whether the stems are all variants of one of them.
pub fn are_variants(stems: &BTreeSet<String>) -> bool {
    let shortest = stems.iter().min_by_key(|stem| stem.len());
    shortest.is_some_and(|base| stems.iter().all(|stem| is_variant(stem, base)))
}
