//! Small helpers for names, words and messages.

use std::cmp::Ordering;
use std::fmt::Display;

/// "1 case", "2 cases".
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let suffix = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{suffix}")
}

/// The first few items, and how many more there are.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN);
    let first: Vec<String> = shown.map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Whether a program could use `name` for a class.
pub fn is_identifier(name: &str) -> bool {
    words(name).eq([name]) && !name.starts_with(|first: char| first.is_numeric())
}

/// Natural order, in which 9 comes before 10.
pub fn natural(left: &str, right: &str) -> Ordering {
    let order = natural_keys(left).cmp(natural_keys(right));
    order.then_with(|| left.cmp(right))
}

/// Each run of text, with the length and the digits of the number after it, less leading zeros.
fn natural_keys(mut rest: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let number = rest.trim_start_matches(|c: char| !c.is_ascii_digit());
        let text = &rest[..rest.len() - number.len()];
        rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = number[..number.len() - rest.len()].trim_start_matches('0');
        Some((text, digits.len(), digits))
    })
}

/// The candidate that `word` is most likely a typo for, if any is similar enough.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.chars().take(100).collect::<String>().to_lowercase();
    let similarity = |candidate: &str| {
        strsim::jaro_winkler(&word, candidate)
            + strsim::normalized_damerau_levenshtein(&word, candidate)
    };
    candidates
        .into_iter()
        .filter(|candidate| similarity(candidate) > 1.15)
        .max_by(|left, right| similarity(left).total_cmp(&similarity(right)))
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
    let mut replaced = Vec::new();
    let mut start = 0;
    for at in memchr::memmem::find_iter(bytes, from) {
        replaced.extend(&bytes[start..at]);
        replaced.extend(to.as_bytes());
        start = at + from.len();
    }
    replaced.extend(&bytes[start..]);
    replaced
}

/// `bytes` with each `{{name}}` replaced by its value.
pub fn fill_constants(bytes: &[u8], constants: &[(String, String)]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (name, value) in constants {
        bytes = replace_bytes(&bytes, &format!("{{{{{name}}}}}"), value);
    }
    bytes
}
