//! What one settings file says.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::languages::{Language, Languages};
use super::table::{Document, Entry};
use crate::files::{normalize, stays_inside};
use crate::model::{ByteSize, Mode};
use crate::text::{self, nearest};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Workspace,
    Problem,
}

const WORKSPACE_KEYS: [&str; 3] = ["problems", "language", "cache_limit"];
const PROBLEM_KEYS: [&str; 4] = ["solution", "title", "url", "interactive"];
const SHARED_KEYS: [&str; 11] = [
    "time_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "ignore_case",
    "tolerance",
    "input_file",
    "output_file",
    "helper_time_limit",
    "build_time_limit",
    "languages",
];
const LANGUAGE_KEYS: [&str; 6] = [
    "flags",
    "compiler",
    "extensions",
    "build",
    "run",
    "dependencies",
];

#[derive(Clone, Debug, Default)]
pub struct SettingsFile {
    pub problems: Option<String>,
    pub language: Option<String>,
    pub cache_limit: Option<ByteSize>,
    pub solution: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
    pub output_limit: Option<ByteSize>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<f64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub helper_time_limit: Option<Duration>,
    pub build_time_limit: Option<Duration>,
    /// The inherited languages with this file's changes, if it makes any.
    pub languages: Option<Languages>,
}

impl SettingsFile {
    pub fn read(path: &Path, scope: Scope, inherited: &Languages) -> Result<Self> {
        Self::parse(&text::read_settings(path)?, path, scope, inherited)
    }

    pub fn parse(text: &str, path: &Path, scope: Scope, inherited: &Languages) -> Result<Self> {
        let document = Document { path, text };
        let table = document.parse()?;
        let entries = document.entries(&table);
        let mut file = Self::default();
        for entry in &entries {
            check_key(entry, scope)?;
            match entry.key {
                "languages" => file.languages = Some(languages(entry, document, inherited)?),
                _ => file.set(entry)?,
            }
        }
        let known = file.languages.as_ref().unwrap_or(inherited);
        if let Some(entry) = entries.iter().find(|entry| entry.key == "language")
            && known.named(&entry.string()?).is_none()
        {
            return Err(entry.must_be(&format!("one of {}", known.names())));
        }
        Ok(file)
    }

    fn set(&mut self, entry: &Entry) -> Result<()> {
        match entry.key {
            "problems" => self.problems = Some(entry.string()?),
            "language" => self.language = Some(entry.string()?),
            "cache_limit" => self.cache_limit = Some(entry.size(ByteSize::mib(1))?),
            "solution" => self.solution = Some(entry.string()?),
            "title" => self.title = Some(entry.string()?),
            "url" => self.url = Some(entry.string()?),
            "interactive" => self.interactive = Some(entry.boolean()?),
            "time_limit" => self.time_limit = Some(entry.duration()?),
            "memory_limit" => self.memory_limit = Some(entry.size(ByteSize::mib(1))?),
            "output_limit" => self.output_limit = Some(entry.size(ByteSize(1))?),
            "compare" => self.compare = Some(mode(entry)?),
            "ignore_case" => self.ignore_case = Some(entry.boolean()?),
            "tolerance" => self.tolerance = Some(tolerance(entry)?),
            "input_file" => self.input_file = Some(scratch_file(entry)?),
            "output_file" => self.output_file = Some(scratch_file(entry)?),
            "helper_time_limit" => self.helper_time_limit = Some(entry.duration()?),
            "build_time_limit" => self.build_time_limit = Some(entry.duration()?),
            _ => return Err(entry.unknown(SHARED_KEYS)),
        }
        Ok(())
    }
}

fn check_key(entry: &Entry, scope: Scope) -> Result<()> {
    let (own, foreign, other_file): (&[&'static str], &[&str], _) = match scope {
        Scope::Workspace => (&WORKSPACE_KEYS, &PROBLEM_KEYS, "a problem's problem.toml"),
        Scope::Problem => (&PROBLEM_KEYS, &WORKSPACE_KEYS, "judge.toml"),
    };
    if foreign.contains(&entry.key) {
        Err(entry.error(&format!(
            "`{}` does not work here; move it to {other_file}",
            entry.key
        )))
    } else if own.contains(&entry.key) || SHARED_KEYS.contains(&entry.key) {
        Ok(())
    } else {
        Err(entry.unknown(own.iter().copied().chain(SHARED_KEYS)))
    }
}

fn mode(entry: &Entry) -> Result<Mode> {
    match entry.string().as_deref() {
        Ok("lines") => Ok(Mode::Lines),
        Ok("exact") => Ok(Mode::Exact),
        Ok("tokens") => Ok(Mode::Tokens),
        _ => Err(entry.must_be("\"lines\", \"exact\" or \"tokens\"")),
    }
}

fn tolerance(entry: &Entry) -> Result<f64> {
    match entry.number() {
        Some(error) if (0.0..1.0).contains(&error) => Ok(error),
        Some(error) if error.is_finite() && error >= 10.0 => Err(entry.must_be(&format!(
            "below 1, or any number would pass; did you mean 1e-{}?",
            error.log10().round()
        ))),
        _ => Err(entry.must_be("a number from 0 to below 1, such as 1e-6")),
    }
}

fn scratch_file(entry: &Entry) -> Result<String> {
    let name = entry.string()?;
    if stays_inside(Path::new(&name)) && !name.contains(['/', '\0']) {
        Ok(name)
    } else {
        Err(entry.must_be("a file name without folders, such as \"data.in\""))
    }
}

fn languages(table: &Entry, document: Document, inherited: &Languages) -> Result<Languages> {
    let mut languages = inherited.clone();
    for row in table.entries()? {
        let mut language = inherited
            .named(row.key)
            .cloned()
            .unwrap_or_else(|| Language {
                name: row.key.to_owned(),
                ..Language::default()
            });
        for entry in row.entries()? {
            change_language(&mut language, &entry, document)?;
        }
        let builds_program = !language.build.is_empty();
        if language.run.is_empty() && builds_program {
            language.run = vec!["{program}".to_owned()];
        }
        if language.extensions.is_empty() || language.run.is_empty() {
            let known = inherited.all().map(|language| language.name.as_str());
            return Err(row.error(&format!(
                "unknown language `{}`; did you mean `{}`? A new one needs `extensions` and `run`",
                row.key,
                nearest(row.key, known).unwrap_or_default()
            )));
        }
        languages.put(language);
    }
    Ok(languages)
}

fn change_language(language: &mut Language, entry: &Entry, document: Document) -> Result<()> {
    match entry.key {
        "flags" => language.flags.extend(entry.words()?),
        "compiler" => language.compiler = entry.string()?,
        "build" => language.build = command(entry)?,
        "run" => language.run = command(entry)?,
        "extensions" => {
            let plain = |ending: &String| ending.trim_start_matches('.').to_lowercase();
            language.extensions = entry.words()?.iter().map(plain).collect();
        }
        "dependencies" if language.name == "rust" => {
            language.dependencies.extend(dependencies(entry, document)?);
        }
        "dependencies" => return Err(entry.error("`dependencies` works for rust alone; remove it")),
        key if SHARED_KEYS.contains(&key) || PROBLEM_KEYS.contains(&key) => {
            return Err(entry.error(&format!(
                "`{key}` is no key of a language; move it above the first [languages] table"
            )));
        }
        _ => return Err(entry.unknown(LANGUAGE_KEYS)),
    }
    Ok(())
}

fn command(entry: &Entry) -> Result<Vec<String>> {
    let words = entry.words()?;
    let placeholders = words.iter().flat_map(|word| word.split('{').skip(1));
    let names = placeholders.filter_map(|rest| Some(rest.split_once('}')?.0));
    for name in names.filter(|name| !Language::PLACEHOLDERS.contains(name)) {
        // Braces in an inline script are not placeholders, so only a near miss is an error.
        let hint = nearest(name, Language::PLACEHOLDERS).unwrap_or_default();
        let is_synonym = ["src", "file", "exe", "bin", "out", "output"].contains(&name);
        if is_synonym || (name.len() > 2 && strsim::damerau_levenshtein(name, hint) <= 2) {
            return Err(entry.error(&format!(
                "`{}` has the unknown placeholder {{{name}}}; \
                 use {{source}}, {{program}} or {{dir}}",
                entry.key
            )));
        }
    }
    Ok(words)
}

fn dependencies(entry: &Entry, document: Document) -> Result<toml::Table> {
    if let Some(odd) = entry
        .entries()?
        .iter()
        .find(|entry| !entry.is_string_or_table())
    {
        return Err(odd.must_be("a version in quotes or a table, as in Cargo.toml"));
    }
    let whole: toml::Table = document.text.parse().map_err(|error: toml::de::Error| {
        entry.error(&format!(
            "`dependencies` cannot be read: {}",
            error.message()
        ))
    })?;
    let mut crates = ["languages", "rust", "dependencies"]
        .into_iter()
        .try_fold(&whole, |table, key| table.get(key)?.as_table())
        .cloned()
        .unwrap_or_default();
    anchor_paths(&mut crates, document.path.parent().unwrap_or(document.path));
    Ok(crates)
}

/// Makes the `path` of each crate absolute, since the crates are built in another folder.
pub fn anchor_paths(crates: &mut toml::Table, folder: &Path) {
    for (_, dependency) in crates.iter_mut() {
        if let Some(toml::Value::String(path)) = dependency.get_mut("path") {
            *path = normalize(&folder.join(&*path)).display().to_string();
        }
    }
}
