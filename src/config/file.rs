//! What one settings file says.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use encoding_rs::Encoding;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::quantities::{parse_duration, parse_size};
use crate::files::stays_inside;
use crate::language::{Language, Languages};
use crate::model::{ByteSize, Mode};
use crate::text::{line_at, nearest, read_settings, shown, words};

/// Which of the two kinds of file it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Workspace,
    Problem,
}

/// The keys that work in one kind of file alone.
const SCOPED: [(Scope, &str, &[&str]); 2] = [
    (
        Scope::Workspace,
        "judge.toml",
        &["problems", "language", "cache_limit", "receive_into"],
    ),
    (
        Scope::Problem,
        "a problem's problem.toml",
        &["solution", "title", "url", "interactive", "format"],
    ),
];

/// The keys of `judge.toml` and `problem.toml`. `docs/settings.md` explains each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsFile {
    pub problems: Option<String>,
    pub language: Option<Spanned<String>>,
    #[serde(deserialize_with = "size::<_, { 1 << 20 }>")]
    pub cache_limit: Option<ByteSize>,
    #[serde(deserialize_with = "folder_pattern")]
    pub receive_into: Option<String>,
    pub solution: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    pub format: Option<String>,
    #[serde(deserialize_with = "time")]
    pub time_limit: Option<Duration>,
    #[serde(deserialize_with = "size::<_, { 1 << 20 }>")]
    pub memory_limit: Option<ByteSize>,
    #[serde(deserialize_with = "size::<_, 1>")]
    pub output_limit: Option<ByteSize>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    #[serde(deserialize_with = "tolerance")]
    pub tolerance: Option<f64>,
    #[serde(deserialize_with = "scratch_file")]
    pub input_file: Option<String>,
    #[serde(deserialize_with = "scratch_file")]
    pub output_file: Option<String>,
    #[serde(deserialize_with = "time")]
    pub helper_time_limit: Option<Duration>,
    #[serde(deserialize_with = "time")]
    pub build_time_limit: Option<Duration>,
    pub confine: Option<bool>,
    #[serde(deserialize_with = "encoding")]
    pub encoding: Option<&'static Encoding>,
    languages: BTreeMap<Spanned<String>, Language>,
}

impl SettingsFile {
    /// Reads the file, and makes its changes to `languages`.
    pub fn read(path: &Path, scope: Scope, languages: &mut Languages) -> Result<Self> {
        let text = read_settings(path)?;
        let at = |offset: usize, message: String| {
            anyhow!("{}:{}: {message}", shown(path), line_at(&text, offset))
        };
        let table: BTreeMap<Spanned<String>, toml::Value> =
            toml::from_str(&text).map_err(|error| {
                let offset = error.span().map_or(0, |span| span.start);
                let line = text
                    .lines()
                    .nth(line_at(&text, offset) - 1)
                    .unwrap_or_default();
                at(
                    offset,
                    format!(
                        "{} in `{:.60}`; a setting looks like `time_limit = \"2s\"`",
                        error.message(),
                        line.trim()
                    ),
                )
            })?;
        for (_, home, keys) in SCOPED.iter().filter(|scoped| scoped.0 != scope) {
            if let Some(key) = table
                .keys()
                .find(|key| keys.contains(&key.get_ref().as_str()))
            {
                return Err(at(
                    key.span().start,
                    format!("`{key}` does not work here; move it to {home}"),
                ));
            }
        }
        let file: Self = toml::from_str(&text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            at(span.start, reword(error.message(), &text, span))
        })?;
        let mut names: Vec<&Spanned<String>> = file.languages.keys().collect();
        names.sort_by_key(|name| name.span().start);
        for name in names {
            let row = table
                .get("languages")
                .and_then(|rows| rows.get(name.get_ref())?.as_table());
            let changed = languages.change(
                name.get_ref(),
                &row.cloned().unwrap_or_default(),
                path.parent().unwrap_or(path),
            );
            changed.map_err(|error| at(name.span().start, error.to_string()))?;
        }
        match file
            .language
            .as_ref()
            .filter(|name| languages.named(name.get_ref()).is_none())
        {
            Some(name) => Err(at(
                name.span().start,
                reword(
                    &format!("expected one of {}", languages.names()),
                    &text,
                    name.span(),
                ),
            )),
            None => Ok(file),
        }
    }
}

/// Puts serde's complaint about the text at `span` in a user's words.
fn reword(message: &str, text: &str, span: Range<usize>) -> String {
    let Some((complaint, expected)) = message.split_once("expected ") else {
        return message.to_owned();
    };
    let found = text[span.clone()].trim_matches(['"', '\'']);
    if complaint.starts_with("unknown field") {
        let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
        let is_top_key = toml::from_str::<SettingsFile>(&format!("{found} = []"))
            .is_err_and(|error| !error.message().starts_with("unknown field"));
        return match nearest(found, known.iter().copied()) {
            _ if is_top_key => format!(
                "`{found}` is no key of a language; move it above the first [languages] table"
            ),
            Some(hint) => format!("unknown key `{found}`; did you mean `{hint}`?"),
            None => format!(
                "unknown key `{found}`; remove it, or use one of {}",
                known.join(", ")
            ),
        };
    }
    let expected = match expected {
        "a boolean" => "true or false, without quotes",
        "a string" => "text in quotes",
        "a sequence" => "a list",
        "a map" | "struct Language" => "a table",
        other => &other.replace('`', "\""),
    };
    let key = text[..span.start]
        .trim_end()
        .strip_suffix('=')
        .and_then(|before| words(before).last());
    match key {
        Some(key) => format!("`{key}` cannot be `{found:.60}`; it must be {expected}"),
        None => format!("`{found:.60}` does not fit here; it must be {expected}"),
    }
}

/// Reads a string or a number with `parse`, whose error says what is expected.
fn scalar<'de, D: Deserializer<'de>, T>(
    value: D,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(value)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    let plain = text
        .trim()
        .parse::<f64>()
        .map_or(text, |number| number.to_string());
    parse(&plain)
        .map(Some)
        .map_err(|expected| D::Error::custom(format!("expected {expected}")))
}

fn time<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    const EXPECTED: &str = "a time from 1 ms to 24 h, such as \"2s\" or \"1500 ms\"";
    scalar(value, |text| {
        parse_duration(text).ok_or(EXPECTED.to_owned())
    })
}

fn size<'de, D: Deserializer<'de>, const LEAST: u64>(
    value: D,
) -> Result<Option<ByteSize>, D::Error> {
    let expected = format!(
        "a size from {} to 1024 GiB, such as \"256MiB\"",
        ByteSize(LEAST)
    );
    scalar(value, |text| {
        parse_size(text)
            .filter(|size| size.0 >= LEAST)
            .ok_or(expected)
    })
}

fn tolerance<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    scalar(value, |text| match text.parse::<f64>() {
        Ok(error @ 0.0..1.0) => Ok(error),
        Ok(error @ 10.0..f64::INFINITY) => Err(format!(
            "below 1, or any number would pass; did you mean 1e-{}?",
            error.log10().round()
        )),
        _ => Err("a number from 0 to below 1, such as 1e-6".to_owned()),
    })
}

fn encoding<'de, D: Deserializer<'de>>(value: D) -> Result<Option<&'static Encoding>, D::Error> {
    const EXPECTED: &str = "the name of an encoding, such as \"gbk\" or \"windows-1251\"";
    scalar(value, |name| {
        Encoding::for_label_no_replacement(name.as_bytes()).ok_or(EXPECTED.to_owned())
    })
}

fn folder_pattern<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    const NAMES: [&str; 5] = ["{site}", "{contest}", "{index}", "{group}", "{name}"];
    scalar(value, |text| {
        let rest = NAMES
            .iter()
            .fold(text.to_owned(), |text, name| text.replace(name, "x"));
        let is_sound = stays_inside(Path::new(&rest)) && !rest.contains(['{', '}']);
        is_sound.then(|| text.to_owned()).ok_or(format!(
            "a relative path, which may hold {}",
            NAMES.join(", ")
        ))
    })
}

fn scratch_file<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    match String::deserialize(value)? {
        name if stays_inside(Path::new(&name)) && !name.contains(['/', '\0']) => Ok(Some(name)),
        _ => Err(D::Error::custom(
            "expected a file name without folders, such as \"data.in\"",
        )),
    }
}
