//! Other tools' YAML files.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::{list, read_settings, shown};

/// A file with nothing but comments gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    // Of a repeated key the last counts, as in the Kattis tools.
    // The file's size is limited already. The limits on what aliases expand to stay.
    let budget = serde_saphyr::budget! { max_events: text.len() + 1_000_000, max_nodes: text.len() + 250_000, max_total_scalar_bytes: text.len() + (64 << 20) };
    match serde_saphyr::from_str_with_options::<Option<T>>(
        text,
        serde_saphyr::options! { budget: budget, duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins },
    ) {
        Ok(value) => Ok(value.unwrap_or_default()),
        Err(error) => Err(anyhow!(
            "{}: {}; correct the file",
            shown(path),
            error.without_snippet()
        )),
    }
}

/// Reads and parses a small file.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(&read_settings(path)?, path)
}

/// A value as text, without quotes.
pub fn scalar(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The items of a list, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other)
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
    }
}

/// The keys of a table that no field took.
pub type Others = BTreeMap<String, Value>;

/// The warning for those of `keys` that are not `known`, so that none is dropped without a word.
pub fn unknown_keys<'a>(
    path: &Path,
    keys: impl IntoIterator<Item = &'a String>,
    known: &str,
) -> Option<String> {
    let unknown = list(
        keys.into_iter()
            .filter(|key| !known.split(' ').any(|own| own == *key))
            .map(|key| format!("`{key}`")),
    );
    (!unknown.is_empty()).then(|| {
        format!(
            "{}: {unknown} is not supported, and has no effect here",
            shown(path)
        )
    })
}
