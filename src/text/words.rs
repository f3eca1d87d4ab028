//! Small pieces of English for messages.

use std::cmp::Ordering;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A path as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let nearby = current
        .ancestors()
        .take(3)
        .enumerate()
        .find_map(|(up, base)| {
            let rest = path
                .strip_prefix(base)
                .ok()
                .filter(|_| base.parent().is_some())?;
            Some(PathBuf::from("../".repeat(up)).join(rest))
        });
    match nearby {
        Some(path) if path.as_os_str().is_empty() => ".".to_owned(),
        Some(path) => path.display().to_string(),
        None => path.display().to_string(),
    }
}

/// "1 case", "2 cases".
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let ending = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The first few items, and how many more there are.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let first: Vec<String> = items
        .by_ref()
        .take(SHOWN)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Words as they must be typed in a shell.
pub fn command_line(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_else(|_| words.join(" "))
}

/// Orders 9 before 10.
pub fn natural(left: &str, right: &str) -> Ordering {
    /// Text, then the number after it: its length without leading zeros, and its digits.
    fn runs(mut rest: &str) -> impl Iterator<Item = (&str, usize, &str)> {
        std::iter::from_fn(move || {
            let start = rest
                .find(|c: char| c.is_ascii_digit())
                .unwrap_or(rest.len());
            let (text, tail) = rest.split_at(start);
            let end = tail
                .find(|c: char| !c.is_ascii_digit())
                .unwrap_or(tail.len());
            let digits = tail[..end].trim_start_matches('0');
            let run = (!rest.is_empty()).then_some((text, digits.len(), digits));
            rest = &tail[end..];
            run
        })
    }
    runs(left).cmp(runs(right)).then_with(|| left.cmp(right))
}

/// The candidate that `word` is most likely a slip for, if any is near.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |candidate: &str| {
        strsim::jaro_winkler(&word, candidate)
            + strsim::normalized_damerau_levenshtein(&word, candidate)
    };
    let near = candidates
        .into_iter()
        .filter(|candidate| likeness(candidate) > 1.15);
    near.max_by(|left, right| likeness(left).total_cmp(&likeness(right)))
}

/// "did you mean `x`? ", or nothing if no candidate is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates)
        .map(|near| format!("did you mean `{near}`? "))
        .unwrap_or_default()
}

/// The identifiers and numbers in `text`.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

/// `bytes` with each `from` replaced.
pub fn replace_bytes(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let (mut replaced, mut kept_from) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(bytes, from) {
        replaced.extend([&bytes[kept_from..at], to.as_bytes()].concat());
        kept_from = at + from.len();
    }
    [&replaced, &bytes[kept_from..]].concat()
}

/// `bytes` with each `{{name}}` replaced by its value.
pub fn fill_constants(bytes: &[u8], constants: &[(String, String)]) -> Vec<u8> {
    constants
        .iter()
        .fold(bytes.to_vec(), |bytes, (name, value)| {
            replace_bytes(&bytes, &format!("{{{{{name}}}}}"), value)
        })
}
