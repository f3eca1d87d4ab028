//! The `data/` folder of a Kattis package, and the flags of its default validator.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::Value;

use super::kattis::Metadata;
use super::{kattis_groups, yaml};
use crate::files::{extension, walk};
use crate::model::{Comparison, Data, Mode, Tolerance};
use crate::problem::definition::{Case, Problem, Protocol};
use crate::problem::load::no_input;
use crate::text::{decode, fill_constants, list, read_settings, shown};

/// What a group's or a case's file says.
pub type Keys = yaml::Others;

const KNOWN: &str = "output_validator_args output_validator_flags args input_validator_args input_validator_flags \
input_visualizer_args output_visualizer_args full_feedback hint description";
const KNOWN_LEGACY: &str = "on_reject grading grader_flags accept_score reject_score range";
const KNOWN_NEW: &str = "max_score score_aggregation require_pass";

/// The settings files under `data/`.
pub struct DataFiles<'a> {
    pub data: &'a Path,
    metadata: &'a Metadata,
    files: BTreeMap<PathBuf, Keys>,
}

impl DataFiles<'_> {
    /// The file of the group in `folder`, if it has one.
    pub fn of_group(&self, folder: &Path) -> Option<(&PathBuf, &Keys)> {
        ["test_group.yaml", "testdata.yaml"]
            .iter()
            .find_map(|name| self.files.get_key_value(&folder.join(name)))
    }

    /// The value of the first of `keys` that a case or the nearest group around it has, with its file.
    pub fn inherited(&self, place: &Path, keys: &[&str]) -> Option<(&PathBuf, &Value)> {
        let own = self
            .files
            .get_key_value(&place.with_extension("yaml"))
            .filter(|_| extension(place) == "in");
        let mut files = own
            .into_iter()
            .chain(place.ancestors().filter_map(|folder| self.of_group(folder)));
        files.find_map(|(path, table)| {
            Some((
                path,
                keys.iter()
                    .find_map(|key| table.get(*key).filter(|value| !value.is_null()))?,
            ))
        })
    }

    /// The validator's arguments at `place`, and what they mean to the default validator.
    fn validation(
        &self,
        place: &Path,
        problem: &Problem,
    ) -> Result<(Vec<String>, Option<Comparison>)> {
        let own = self.inherited(place, &["output_validator_args", "output_validator_flags"]);
        let mut flags = self.metadata.validator_flags();
        // The legacy format may name the validator too, alone or in a map with its flags.
        let is_name = |words: &Vec<String>| matches!(&words[..], [only] if only == "default_validator" || self.data.with_file_name("output_validators").join(only).exists());
        flags.extend(
            own.map(|(_, value)| {
                yaml::words(if value.is_object() {
                    &value["flags"]
                } else {
                    value
                })
            })
            .filter(|words| !is_name(words))
            .unwrap_or_default(),
        );
        let source = own.map_or(self.data.with_file_name("problem.yaml"), |(path, _)| {
            path.clone()
        });
        let comparison = (problem.protocol != Protocol::Kattis)
            .then(|| comparison(&flags).with_context(|| shown(&source)));
        Ok((flags, comparison.transpose()?))
    }
}

/// Adds the cases, and the groups that they are scored in.
pub fn read(data: &Path, metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let top = ["testdata.yaml", "test_group.yaml"]
        .map(|name| data.join(name))
        .into_iter()
        .filter(|path| path.is_file());
    let all = [
        top.collect(),
        walk(&data.join("sample"))?,
        walk(&data.join("secret"))?,
    ]
    .concat();
    let is_attached = |path: &PathBuf| {
        path.ancestors()
            .skip(1)
            .take_while(|above| *above != data)
            .any(|above| extension(above) == "files")
    };
    let (attached, all): (Vec<PathBuf>, Vec<PathBuf>) = all.into_iter().partition(is_attached);
    problem.descriptions.extend(attached);
    let mut settings = DataFiles {
        data,
        metadata,
        files: BTreeMap::new(),
    };
    let known = [
        KNOWN,
        if metadata.is_legacy() {
            KNOWN_LEGACY
        } else {
            KNOWN_NEW
        },
    ]
    .join(" ");
    for path in all.iter().filter(|path| extension(path) == "yaml") {
        let text = decode(&fill_constants(
            read_settings(path)?.as_bytes(),
            &problem.constants,
        ));
        let keys: Keys = yaml::parse(&text, path)?;
        problem
            .warnings
            .extend(yaml::unknown_keys(path, keys.keys(), &known));
        problem.descriptions.push(path.clone());
        settings.files.insert(path.clone(), keys);
    }
    let (arguments, comparison) = settings.validation(&data.join("secret"), problem)?;
    problem.checker_arguments = arguments;
    problem.settings.comparison = comparison.unwrap_or(problem.settings.comparison);

    let is_scored = metadata.says("scoring") || metadata.says("score");
    let (mut places, mut names, mut dangling) = (HashMap::new(), BTreeMap::new(), Vec::new());
    for path in all {
        if extension(&path) == "ans" && path.with_extension("in").symlink_metadata().is_err() {
            problem.warnings.push(no_input(&path));
        } else if extension(&path) == "in" && !path.is_file() {
            dangling.push(shown(&path));
        } else if extension(&path) == "in" {
            let (checker_arguments, comparison) = settings.validation(&path, problem)?;
            let name = path
                .strip_prefix(data)
                .unwrap_or(&path)
                .with_extension("")
                .display()
                .to_string();
            let answer =
                Some(path.with_extension("ans")).filter(|path| path.symlink_metadata().is_ok());
            let case = Case {
                comparison,
                checker_arguments: Some(checker_arguments),
                solution_arguments: settings
                    .inherited(&path, &["args"])
                    .iter()
                    .flat_map(|(_, value)| yaml::words(value))
                    .collect(),
                attachments: Some(path.with_extension("files")).filter(|path| path.is_dir()),
                ..Case::new(
                    name.clone(),
                    Data::File(path.clone()),
                    answer.map(Data::File),
                )
            };
            // Groups share a case by links, and it need run only once.
            let real = || {
                Vec::from_iter(
                    case.files()
                        .chain(case.attachments.as_deref())
                        .map(|path| path.canonicalize().ok()),
                )
            };
            let key = is_scored.then(|| {
                (
                    real(),
                    case.checker_arguments.clone(),
                    case.solution_arguments.clone(),
                )
            });
            let place = key.map_or(problem.cases.len(), |key| {
                *places.entry(key).or_insert(problem.cases.len())
            });
            match problem.cases.get_mut(place) {
                Some(first) => first.aliases.push(name),
                None => problem.cases.push(case),
            }
            names.insert(path, problem.cases[place].name.clone());
        }
    }
    if !dangling.is_empty() {
        problem.warnings.push(format!(
            "these are dangling links or no regular files, so they are no cases: {}",
            list(dangling)
        ));
    }
    if is_scored {
        kattis_groups::read(&settings, &names, metadata, problem)?;
    }
    Ok(())
}

fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        tolerance: None,
        layout_is_wrong_answer: true,
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let (is_absolute, is_relative) = match flag.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.mode = Mode::Exact;
                continue;
            }
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            _ => bail!("the default validator has no flag `{flag}`; correct or remove it"),
        };
        let bound = flags
            .next()
            .and_then(|bound| bound.parse::<f64>().ok())
            .unwrap_or(f64::NAN);
        ensure!(
            bound >= 0.0,
            "`{flag}` must be followed by a number, such as 1e-6"
        );
        let plain = Tolerance {
            covers_integers: true,
            ..Tolerance::default()
        };
        let tolerance = comparison.tolerance.get_or_insert(plain);
        if is_absolute {
            tolerance.absolute = bound;
        }
        if is_relative {
            tolerance.relative = bound;
        }
    }
    Ok(comparison)
}
