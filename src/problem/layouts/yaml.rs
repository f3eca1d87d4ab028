//! Other tools' YAML files.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::{read_settings, shown};

/// A file with nothing but comments gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    match serde_saphyr::from_str::<Option<T>>(text) {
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
