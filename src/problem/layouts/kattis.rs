//! Kattis problem packages, in the legacy format and in 2025-09.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{kattis_data, yaml};
use crate::config::{parse_duration, parse_size};
use crate::files::{children, extension, file_name, walk};
use crate::model::{ByteSize, Source};
use crate::problem::folder::Folder;
use crate::problem::included::Included;
use crate::problem::{Calibration, Problem, Protocol, Role, sources};
use crate::text::{list, read_settings, shown};

const DEFAULT_MEMORY: ByteSize = ByteSize::mib(2048);
const DEFAULT_VALIDATION_TIME: Duration = Duration::from_secs(60);

/// What `problem.yaml` says.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    name: Value,
    source_url: Option<String>,
    validation: Value,
    validator_flags: Value,
    limits: Option<BTreeMap<String, Value>>,
    constants: Option<BTreeMap<String, Value>>,
    grading: Value,
    languages: Value,
    #[serde(flatten)]
    others: yaml::Others,
}

impl Metadata {
    /// The defaults, if the package has no such file.
    pub fn read(package: &Path) -> Result<Self> {
        let path = package.join("problem.yaml");
        if path.symlink_metadata().is_ok() {
            yaml::read(&path)
        } else {
            Ok(Self::default())
        }
    }

    /// Whether the package is in the format from before 2023.
    pub fn is_legacy(&self) -> bool {
        self.problem_format_version
            .as_ref()
            .is_none_or(|version| version.starts_with("legacy"))
    }

    /// Each name that may stand in double braces, and its value.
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

    /// Whether `word` is in its `type` or its `validation`.
    pub fn says(&self, word: &str) -> bool {
        [&self.kind, &self.validation]
            .into_iter()
            .flat_map(yaml::words)
            .any(|said| said == word)
    }

    /// Whether the lowest score is the best.
    pub fn minimises(&self) -> bool {
        self.grading["objective"] == "min"
    }

    /// The flags for every call of the validator.
    pub fn validator_flags(&self) -> Vec<String> {
        yaml::words(&self.validator_flags)
    }

    /// What it says that has no effect here.
    fn warnings(&self, path: &Path, problem: &Problem) -> Vec<String> {
        const HARMLESS: &str = "author credits source license rights_owner uuid version keywords embargo_until \
            allow_file_writing";
        const LIMITS: &str = "time_limit time_multiplier time_multipliers time_resolution time_safety_margin \
            memory output code compilation_time compilation_memory validation_time \
            validation_memory validation_output";
        let mut warnings = Vec::from_iter(yaml::unknown_keys(path, self.others.keys(), HARMLESS));
        warnings.extend(yaml::unknown_keys(
            path,
            self.limits.iter().flat_map(BTreeMap::keys),
            LIMITS,
        ));
        warnings.extend(yaml::unknown_keys(
            path,
            self.grading
                .as_object()
                .into_iter()
                .flat_map(|table| table.keys()),
            "objective show_test_data_groups",
        ));
        let (allowed, code) = (
            yaml::words(&self.languages),
            self.limit(&["code"], |text| text.parse().ok().map(ByteSize::kib))
                .ok()
                .flatten(),
        );
        for source in &problem.solutions {
            let is_allowed = |code: &String| {
                code == "all"
                    || problem
                        .language_of(source)
                        .is_some_and(|own| own.goes_by(language_of_code(code)))
            };
            if !allowed.is_empty() && !allowed.iter().any(is_allowed) {
                warnings.push(format!(
                    "{}: `languages` allows only {}, so the judge would refuse {}",
                    shown(path),
                    list(&allowed),
                    shown(&source.path)
                ));
            }
            let too_long =
                code.filter(|code| source.path.metadata().is_ok_and(|own| own.len() > code.0));
            warnings.extend(too_long.map(|code| {
                format!(
                    "{}: `limits.code` is {code}, so the judge would refuse {}",
                    shown(path),
                    shown(&source.path)
                )
            }));
        }
        warnings
    }

    fn limit<T>(&self, keys: &[&str], parse: fn(&str) -> Option<T>) -> Result<Option<T>> {
        let outer = self.limits.as_ref().and_then(|limits| limits.get(keys[0]));
        let value = keys[1..].iter().fold(outer, |value, key| value?.get(key));
        let parsed = |value: &Value| {
            parse(&yaml::scalar(value)).with_context(|| {
                format!(
                    "`limits.{}` cannot be {value}; it must be a positive number",
                    keys.join(".")
                )
            })
        };
        value
            .filter(|value| !value.is_null())
            .map(parsed)
            .transpose()
    }
}

/// Whether the folder is one.
pub fn is_package(folder: &Folder) -> bool {
    let has_data = |data: &PathBuf| {
        ["sample", "secret"]
            .iter()
            .any(|group| data.join(group).is_dir())
    };
    folder.file("problem.yaml").is_some() || folder.folder("data").is_some_and(has_data)
}

/// Reads a package.
pub fn read(folder: &Folder, problem: &mut Problem) -> Result<()> {
    let path = folder.path.join("problem.yaml");
    let metadata = Metadata::read(&folder.path)?;
    check_support(folder, &metadata).with_context(|| shown(&path))?;
    read_limits(&metadata, problem).with_context(|| shown(&path))?;
    read_time_files(folder, problem)?;
    problem.warnings.extend(metadata.warnings(&path, problem));
    problem.constants = metadata.constants();
    for place in folder
        .folder("include")
        .into_iter()
        .flat_map(|include| children(include))
        .filter(|place| place.is_dir())
    {
        let files = walk(&place)?
            .into_iter()
            .filter_map(|path| Some((path.clone(), path.strip_prefix(&place).ok()?.to_owned())))
            .collect();
        let language =
            Some(language_of_code(&file_name(&place)).to_owned()).filter(|name| name != "default");
        problem.included.push(Included { language, files });
    }
    problem.descriptions.push(path);

    let names = metadata.name.as_object();
    let name = names.and_then(|names| names.get("en").or(names.values().next()));
    problem.title = Some(name.unwrap_or(&metadata.name))
        .filter(|name| !name.is_null())
        .map(yaml::scalar);
    problem.url = metadata.source_url.clone();
    problem.statement = statement(folder);
    problem.interactive = metadata.says("interactive");
    problem.settings.input_file = None;
    problem.settings.output_file = None;

    let is_custom = match metadata.is_legacy() && !metadata.validation.is_null() {
        true => metadata.says("custom"),
        false => {
            folder.folder("output_validator").is_some()
                || (!metadata.is_legacy() && folder.folder("output_validators").is_some())
        }
    };
    if is_custom || problem.interactive {
        let role = if problem.interactive {
            Role::Interactor
        } else {
            Role::Checker
        };
        let source = Source {
            constants: metadata.constants(),
            ..validator(folder, problem)?
        };
        problem
            .helpers
            .retain(|helper| ![Role::Checker, Role::Interactor].contains(&helper.0));
        problem.helpers.push((role, source));
        problem.protocol = Protocol::Kattis;
    }
    kattis_data::read(&folder.path.join("data"), &metadata, problem)
}

/// Our name for the language that has this code in the format.
pub fn language_of_code(code: &str) -> &str {
    match code {
        "cppgmp" => "cpp",
        "python3" | "python3numpy" => "python",
        other => other,
    }
}

fn check_support(folder: &Folder, metadata: &Metadata) -> Result<()> {
    const VERSIONS: [&str; 7] = [
        "draft",
        "legacy",
        "legacy-icpc",
        "2023-07-draft",
        "2023-07",
        "2025-09",
        "2025-09-draft",
    ];
    const KINDS: [&str; 6] = [
        "scoring",
        "score",
        "pass-fail",
        "interactive",
        "default",
        "custom",
    ];
    if let Some(version) = &metadata.problem_format_version {
        ensure!(
            VERSIONS.contains(&version.as_str()),
            "format version `{version}` is not supported; legacy and 2025-09 are"
        );
    }
    for word in [&metadata.kind, &metadata.validation]
        .into_iter()
        .flat_map(yaml::words)
    {
        ensure!(
            KINDS.contains(&word.as_str()),
            "`{word}` problems are not supported; pass-fail, scoring and interactive ones are"
        );
    }
    let is_static = folder
        .folder("static_validator")
        .is_some_and(|path| walk(path).is_ok_and(|files| !files.is_empty()));
    ensure!(
        !is_static,
        "the package has `static_validator/`, which is not supported"
    );
    Ok(())
}

fn read_limits(metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let factor = |text: &str| {
        text.parse()
            .ok()
            .filter(|factor| (0.001..=1000.0).contains(factor))
    };
    let settings = &mut problem.settings;
    settings.limits.memory = metadata
        .limit(&["memory"], parse_size)?
        .unwrap_or(DEFAULT_MEMORY);
    settings.limits.output = metadata
        .limit(&["output"], parse_size)?
        .unwrap_or(settings.limits.output);
    settings.helper_time_limit = metadata
        .limit(&["validation_time"], parse_duration)?
        .unwrap_or(DEFAULT_VALIDATION_TIME);
    let build_time = metadata.limit(&["compilation_time"], parse_duration)?;
    settings.build_time_limit = settings
        .build_time_limit
        .max(build_time.unwrap_or_default());
    if let Some(time) = metadata.limit(&["time_limit"], parse_duration)? {
        settings.limits.time = time;
        return Ok(());
    }
    let multiplier = match metadata.is_legacy() {
        true => metadata.limit(&["time_multiplier"], factor)?.unwrap_or(5.0),
        false => metadata
            .limit(&["time_multipliers", "ac_to_time_limit"], factor)?
            .unwrap_or(2.0),
    };
    let step = metadata.limit(&["time_resolution"], parse_duration)?;
    problem.calibration = Some(Calibration {
        multiplier,
        step: step.unwrap_or(Duration::from_secs(1)),
        margin: (!metadata.is_legacy()).then_some(
            metadata
                .limit(&["time_multipliers", "time_limit_to_tle"], factor)?
                .unwrap_or(1.5),
        ),
    });
    Ok(())
}

/// DOMjudge keeps the time limit outside `problem.yaml`.
fn read_time_files(folder: &Folder, problem: &mut Problem) -> Result<()> {
    for name in [".timelimit", "domjudge-problem.ini"] {
        let path = folder.path.join(name);
        problem.descriptions.push(path.clone());
        if problem.calibration.is_none() || !path.exists() {
            continue;
        }
        let text = read_settings(&path)?;
        let setting = |line| str::split_once(line, '=').filter(|pair| pair.0.trim() == "timelimit");
        let value = match name {
            ".timelimit" => Some(text.as_str()),
            _ => text.lines().find_map(setting).map(|pair| pair.1),
        };
        if let Some(value) = value {
            problem.settings.limits.time = parse_duration(value.trim().trim_matches(['\'', '"']))
                .with_context(|| {
                format!(
                    "{}: the time limit must be a number of seconds",
                    shown(&path)
                )
            })?;
            problem.calibration = None;
        }
    }
    Ok(())
}

fn statement(folder: &Folder) -> Option<PathBuf> {
    let place = folder
        .folder("statement")
        .or(folder.folder("problem_statement"))?;
    let rank = |path: &PathBuf| {
        let name = file_name(path);
        let format = ["md", "pdf", "tex"]
            .iter()
            .position(|&format| extension(path) == format)?;
        let is_foreign = name.matches('.').count() > 1 && !name.contains(".en.");
        name.starts_with("problem.").then_some((is_foreign, format))
    };
    let files = Folder::read(place).ok()?.files.into_iter();
    files
        .filter_map(|path| Some((rank(&path)?, path)))
        .min()
        .map(|ranked| ranked.1)
}

fn validator(folder: &Folder, problem: &Problem) -> Result<Source> {
    let languages = &problem.settings.languages;
    let Some(place) = folder
        .folder("output_validator")
        .or(folder.folder("output_validators"))
    else {
        bail!(
            "{} asks for a custom validator, but the package has no \
             output_validator folder; add it",
            shown(&folder.path.join("problem.yaml"))
        );
    };
    let inside = Folder::read(place)?;
    let is_program = !sources::sources_in(&inside, languages).is_empty()
        || ["build", "run"]
            .iter()
            .any(|script| inside.file(script).is_some());
    let path = match inside.folders.as_slice() {
        _ if is_program => place,
        [] => place,
        [only] => only,
        several => bail!(
            "{} holds several validators ({}), which is not supported; keep one",
            shown(place),
            list(several.iter().map(|path| file_name(path)))
        ),
    };
    let source = sources::program_at(path, languages, None)?;
    Ok(with_kattis_language(source))
}

/// To Kattis, `.C` is C++.
pub fn with_kattis_language(source: Source) -> Source {
    let is_cpp = source.path.extension().is_some_and(|ending| ending == "C");
    Source {
        language: is_cpp.then(|| "cpp".to_owned()).or(source.language),
        ..source
    }
}
