//! Reading YAML files, for the layouts that use them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, budget, options};

use crate::text::{list, read_settings, shown};

/// A map with values of any type.
pub type Table = BTreeMap<String, Value>;

/// A file with nothing but comments gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    // The file's size is limited already, so this only limits what its aliases expand to.
    let budget = budget! {
        max_events: text.len() + 1_000_000,
        max_nodes: text.len() + 250_000,
        max_total_scalar_bytes: text.len() + (64 << 20)
    };
    // If a key is repeated, the last one counts, as in the Kattis tools.
    let options = options! { budget: budget, duplicate_keys: DuplicateKeyPolicy::LastWins };
    match serde_saphyr::from_str_with_options::<Option<T>>(text, options) {
        Ok(value) => Ok(value.unwrap_or_default()),
        Err(error) => {
            let error = error.without_snippet();
            bail!("{}: {error}; correct the file", shown(path))
        }
    }
}

/// Reads and parses a small file.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(&read_settings(path)?, path)
}

/// A value as text, without quotes.
pub fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The items of a list, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(Into::into).collect(),
    }
}

/// As `words`. `None` if any is not a number.
pub fn numbers(value: &Value) -> Option<Vec<f64>> {
    words(value).iter().map(|word| word.parse().ok()).collect()
}

/// Whether `word` is one of the space-separated `words`.
pub fn is_listed(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// The warning for those of `keys` that are not `known`, so that none is ignored silently.
pub fn unknown_keys<'a>(
    path: &Path,
    keys: impl Iterator<Item = &'a String>,
    known: &str,
) -> Option<String> {
    let unknown = keys.filter(|key| !is_listed(key, known));
    let unknown = list(unknown.map(|key| format!("`{key}`")));
    if unknown.is_empty() {
        return None;
    }
    let file = shown(path);
    Some(format!(
        "{file}: {unknown} is not supported, and has no effect here"
    ))
}
