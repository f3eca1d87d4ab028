//! Reading one settings file, with errors that name the line and the fix.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use encoding_rs::Encoding;
use serde::Deserialize;
use toml::Spanned;

use super::values::{
    cases_pattern, class_name, encoding, file_name, folder_pattern, passes, size, time, tolerance,
};
use crate::language::{Language, Languages, Site};
use crate::model::{Answers, ByteSize, Mode};
use crate::text::{line_at, nearest, read_settings, shown, words};

/// Which of the two kinds of file it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Workspace,
    Problem,
}

const WORKSPACE_ONLY_KEYS: &[&str] = &[
    "problems",
    "language",
    "cache_limit",
    "receive_into",
    "cases",
];
const PROBLEM_ONLY_KEYS: &[&str] = &[
    "solution",
    "title",
    "url",
    "interactive",
    "answers",
    "passes",
    "format",
    "main_class",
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
    #[serde(deserialize_with = "cases_pattern")]
    pub cases: Option<String>,
    pub solution: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    pub answers: Option<Answers>,
    #[serde(deserialize_with = "passes")]
    pub passes: Option<u32>,
    pub format: Option<String>,
    #[serde(deserialize_with = "class_name")]
    pub main_class: Option<String>,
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
    #[serde(deserialize_with = "file_name")]
    pub input_file: Option<String>,
    #[serde(deserialize_with = "file_name")]
    pub output_file: Option<String>,
    #[serde(deserialize_with = "time")]
    pub helper_time_limit: Option<Duration>,
    #[serde(deserialize_with = "time")]
    pub build_time_limit: Option<Duration>,
    pub confine: Option<bool>,
    pub auto_check: Option<bool>,
    #[serde(deserialize_with = "encoding")]
    pub encoding: Option<&'static Encoding>,
    pub site: Option<Spanned<String>>,
    languages: BTreeMap<Spanned<String>, Language>,
    sites: BTreeMap<Spanned<String>, Site>,
}

/// A file's top-level keys, each with its position.
type Table = BTreeMap<Spanned<String>, toml::Value>;

/// The byte offset of an error in the file, and its message.
struct ErrorAt(usize, String);

impl SettingsFile {
    /// Reads the file, and makes its changes to `languages` and their sites.
    pub fn read(path: &Path, scope: Scope, languages: &mut Languages) -> Result<Self> {
        let text = read_settings(path)?;
        let folder = path.parent().unwrap_or(path);
        Self::parse(&text, folder, scope, languages).map_err(|ErrorAt(offset, message)| {
            anyhow!("{}:{}: {message}", shown(path), line_at(&text, offset))
        })
    }

    fn parse(
        text: &str,
        folder: &Path,
        scope: Scope,
        languages: &mut Languages,
    ) -> Result<Self, ErrorAt> {
        let table: Table = toml::from_str(text).map_err(|error| syntax_error(&error, text))?;
        check_scope(&table, scope)?;
        let file: Self = toml::from_str(text).map_err(|error| {
            value_error(error.message(), text, error.span().unwrap_or_default())
        })?;

        let mut names: Vec<&Spanned<String>> = file.languages.keys().collect();
        names.sort_by_key(|name| name.span().start);
        for name in names {
            languages
                .change(name.get_ref(), &row(&table, "languages", name), folder)
                .map_err(|error| ErrorAt(name.span().start, error.to_string()))?;
        }
        if let Some(name) = &file.language
            && languages.named(name.get_ref()).is_none()
        {
            let message = format!("expected one of {}", languages.names());
            return Err(value_error(&message, text, name.span()));
        }
        file.apply_sites(&table, text, languages)?;
        Ok(file)
    }

    fn apply_sites(
        &self,
        table: &Table,
        text: &str,
        languages: &mut Languages,
    ) -> Result<(), ErrorAt> {
        for name in self.sites.keys() {
            languages
                .change_site(name.get_ref(), &row(table, "sites", name))
                .map_err(|error| ErrorAt(name.span().start, error.to_string()))?;
        }
        if let Some(name) = &self.site
            && languages.sites().named(name.get_ref()).is_none()
        {
            let names = Vec::from_iter(languages.sites().names()).join(", ");
            let message = format!("expected one of {names}, or a [sites.NAME] of your own");
            return Err(value_error(&message, text, name.span()));
        }
        Ok(())
    }
}

/// The table `[KIND.NAME]`, as it was written.
fn row(table: &Table, kind: &str, name: &Spanned<String>) -> toml::Table {
    let rows = table.get(kind);
    let row = rows.and_then(|rows| rows.get(name.get_ref())?.as_table());
    row.cloned().unwrap_or_default()
}

/// Refuses a key that works only in the other kind of file.
fn check_scope(table: &Table, scope: Scope) -> Result<(), ErrorAt> {
    let (misplaced, right_file) = match scope {
        Scope::Workspace => (PROBLEM_ONLY_KEYS, "a problem's problem.toml"),
        Scope::Problem => (WORKSPACE_ONLY_KEYS, "judge.toml"),
    };
    for key in table.keys() {
        if misplaced.contains(&key.get_ref().as_str()) {
            let message = format!("`{key}` does not work here; move it to {right_file}");
            return Err(ErrorAt(key.span().start, message));
        }
    }
    Ok(())
}

fn syntax_error(error: &toml::de::Error, text: &str) -> ErrorAt {
    let offset = error.span().unwrap_or_default().start;
    let line = text.lines().nth(line_at(text, offset) - 1);
    let message = format!(
        "{} in `{:.60}`; a setting looks like `time_limit = \"2s\"`",
        error.message(),
        line.unwrap_or_default().trim()
    );
    ErrorAt(offset, message)
}

fn value_error(message: &str, text: &str, span: Range<usize>) -> ErrorAt {
    ErrorAt(span.start, reword(message, text, span))
}

/// Rewrites serde's message about the text at `span` in a user's words.
fn reword(message: &str, text: &str, span: Range<usize>) -> String {
    let Some((complaint, expected)) = message.split_once("expected ") else {
        return message.to_owned();
    };
    let found = text[span.clone()].trim_matches(['"', '\'']);
    if complaint.starts_with("unknown field") {
        return unknown_key(found, expected);
    }
    let expected = match expected {
        "a boolean" => "true or false, without quotes",
        "a string" => "text in quotes",
        "a sequence" => "a list",
        "a map" | "struct Language" | "struct Site" | "struct SiteRules" => "a table",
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

/// `expected` is serde's list of the known keys, each in backticks.
fn unknown_key(key: &str, expected: &str) -> String {
    let is_top_level_key = toml::from_str::<SettingsFile>(&format!("{key} = []"))
        .is_err_and(|error| !error.message().starts_with("unknown field"));
    if is_top_level_key {
        return format!(
            "`{key}` is not a key of a language or a site; move it above the first table"
        );
    }
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    if let Some(hint) = nearest(key, known.iter().copied()) {
        return format!("unknown key `{key}`; did you mean `{hint}`?");
    }
    let known = known.join(", ");
    format!("unknown key `{key}`; remove it, or use one of {known}")
}
