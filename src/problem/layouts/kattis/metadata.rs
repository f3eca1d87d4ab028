//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::files::walk;
use crate::problem::folder::Folder;
use crate::problem::layouts::yaml::{self, is_listed};

const VERSIONS: &str = "draft legacy legacy-icpc 2023-07-draft 2023-07 2025-09 2025-09-draft";
const TYPES: &str = "scoring score pass-fail interactive multi-pass default custom";
const HARMLESS_KEYS: &str = "author credits source license rights_owner uuid version keywords \
    embargo_until allow_file_writing";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_resolution \
    time_safety_margin memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";
const GRADING_KEYS: &str = "objective show_test_data_groups";

/// What `problem.yaml` says.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    name: Value,
    pub source_url: Option<String>,
    pub validation: Value,
    /// The flags for every call of the validator.
    pub validator_flags: Value,
    limits: Option<yaml::Table>,
    constants: Option<yaml::Table>,
    grading: Value,
    /// The codes of the languages that the judge accepts.
    pub languages: Value,
    #[serde(flatten)]
    others: yaml::Table,
}

impl Metadata {
    /// Gives the defaults if the package has no such file.
    pub fn read(package: &Path) -> Result<Self> {
        let path = package.join("problem.yaml");
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        yaml::read(&path)
    }

    /// Refuses a version of the format, a type of problem or a validator that we cannot judge.
    pub fn check_support(&self, package: &Folder) -> Result<()> {
        if let Some(version) = &self.problem_format_version {
            ensure!(
                is_listed(version, VERSIONS),
                "format version `{version}` is not supported; legacy and 2025-09 are"
            );
        }
        for word in self.types() {
            ensure!(
                is_listed(&word, TYPES),
                "`{word}` problems are not supported; pass-fail, scoring, interactive and multi-pass ones are"
            );
        }
        if let Some(validator) = package.folder("static_validator") {
            ensure!(
                walk(validator).unwrap_or_default().is_empty(),
                "the package has `static_validator/`, which is not supported"
            );
        }
        Ok(())
    }

    /// Whether the package is in the format from before 2023.
    pub fn is_legacy(&self) -> bool {
        let version = self.problem_format_version.as_ref();
        version.is_none_or(|version| version.starts_with("legacy"))
    }

    /// The name in English, or else in any language.
    pub fn title(&self) -> Option<String> {
        let names = self.name.as_object();
        let name = names.and_then(|names| names.get("en").or(names.values().next()));
        match name.unwrap_or(&self.name) {
            Value::Null => None,
            name => Some(yaml::scalar(name)),
        }
    }

    /// Each name that may be written in double braces, and its value.
    pub fn constants(&self) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        for (name, value) in self.constants.iter().flatten() {
            let plain = yaml::scalar(value.get("value").unwrap_or(value));
            constants.push((name.clone(), plain.clone()));
            constants.push((format!("{name}.value"), plain));
            for (variant, value) in value.as_object().into_iter().flatten() {
                constants.push((format!("{name}.{variant}"), yaml::scalar(value)));
            }
        }
        constants
    }

    fn types(&self) -> Vec<String> {
        [yaml::words(&self.kind), yaml::words(&self.validation)].concat()
    }

    /// Whether `word` is in its `type` or its `validation`.
    pub fn has_type(&self, word: &str) -> bool {
        self.types().iter().any(|own| own == word)
    }

    /// Whether the lowest score is the best.
    pub fn minimises(&self) -> bool {
        self.grading["objective"] == "min"
    }

    /// The warnings for the keys that have no effect here.
    pub fn unknown_keys(&self, path: &Path) -> impl Iterator<Item = String> {
        let limits = self.limits.iter().flat_map(BTreeMap::keys);
        let grading = self.grading.as_object().into_iter().flatten();
        let warnings = [
            yaml::unknown_keys(path, self.others.keys(), HARMLESS_KEYS),
            yaml::unknown_keys(path, limits, LIMIT_KEYS),
            yaml::unknown_keys(path, grading.map(|(key, _)| key), GRADING_KEYS),
        ];
        warnings.into_iter().flatten()
    }

    /// The value of `key` under `limits`. `a.b` is the key `b` in the table `a`.
    pub fn limit<T>(&self, key: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>> {
        let Some(limits) = &self.limits else {
            return Ok(None);
        };
        let value = match key.split_once('.') {
            Some((table, key)) => limits.get(table).and_then(|table| table.get(key)),
            None => limits.get(key),
        };
        let Some(value) = value.filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        match parse(&yaml::scalar(value)) {
            Some(limit) => Ok(Some(limit)),
            None => bail!("`limits.{key}` cannot be {value}; it must be a positive number"),
        }
    }
}

/// Our name for the language that has this code in the format.
pub fn language_of_code(code: &str) -> &str {
    match code {
        "cppgmp" => "cpp",
        "python3" | "python3numpy" => "python",
        other => other,
    }
}
