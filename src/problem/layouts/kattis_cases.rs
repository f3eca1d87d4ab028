//! The `data/` folder of a Kattis package, and the flags of its default validator.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::yaml;
use crate::files::{extension, walk};
use crate::model::{Comparison, Data, Mode, Tolerance};
use crate::problem::load::no_input;
use crate::problem::{Case, Problem, Protocol};
use crate::text::{decode, fill_constants, read_settings, shown};

/// What a group or a case says. Whatever it leaves out comes from the group around it.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Arguments {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
    args: Option<Value>,
    #[serde(skip)]
    validator_args_from: Option<PathBuf>,
}

struct Reader<'a> {
    data: &'a Path,
    constants: &'a [(String, String)],
    groups: HashMap<PathBuf, Arguments>,
    files_read: Vec<PathBuf>,
}

impl Reader<'_> {
    fn group(&mut self, folder: &Path) -> Result<Arguments> {
        if !folder.starts_with(self.data) {
            return Ok(Arguments::default());
        }
        if let Some(known) = self.groups.get(folder) {
            return Ok(known.clone());
        }
        let mut arguments = self.group(folder.parent().unwrap_or(Path::new("")))?;
        for name in ["testdata.yaml", "test_group.yaml"] {
            arguments = self.over(arguments, folder.join(name))?;
        }
        self.groups.insert(folder.to_owned(), arguments.clone());
        Ok(arguments)
    }

    fn over(&mut self, outer: Arguments, path: PathBuf) -> Result<Arguments> {
        if !path.is_file() {
            return Ok(outer);
        }
        let text = decode(&fill_constants(
            read_settings(&path)?.as_bytes(),
            self.constants,
        ));
        let own: Arguments = yaml::parse(&text, &path)?;
        self.files_read.push(path.clone());
        Ok(Arguments {
            validator_args_from: own
                .output_validator_args
                .as_ref()
                .map(|_| path)
                .or(outer.validator_args_from),
            output_validator_args: own.output_validator_args.or(outer.output_validator_args),
            args: own.args.or(outer.args),
        })
    }
}

/// Adds the cases. `flags` are the validator's, from `problem.yaml`.
pub fn read(
    data: &Path,
    flags: &[String],
    constants: &[(String, String)],
    problem: &mut Problem,
) -> Result<()> {
    let mut reader = Reader {
        data,
        constants,
        groups: HashMap::new(),
        files_read: Vec::new(),
    };
    let is_default = problem.protocol != Protocol::Kattis;
    let package_file = data.with_file_name("problem.yaml");
    let validation = |arguments: &Arguments| -> Result<(Vec<String>, Option<Comparison>)> {
        let own = arguments.output_validator_args.iter().flat_map(yaml::words);
        let flags: Vec<String> = flags.iter().cloned().chain(own).collect();
        let source = arguments
            .validator_args_from
            .as_ref()
            .unwrap_or(&package_file);
        let comparison = is_default.then(|| comparison(&flags).with_context(|| shown(source)));
        Ok((flags, comparison.transpose()?))
    };
    let (arguments, comparison) = validation(&reader.group(&data.join("secret"))?)?;
    problem.checker_arguments = arguments;
    problem.settings.comparison = comparison.unwrap_or(problem.settings.comparison);

    for path in [walk(&data.join("sample"))?, walk(&data.join("secret"))?].concat() {
        let inside = path.strip_prefix(data).unwrap_or(&path).with_extension("");
        let folder = path.parent().unwrap_or(data);
        if inside
            .parent()
            .is_some_and(|above| above.iter().any(|part| extension(part.as_ref()) == "files"))
        {
            problem.descriptions.push(path);
        } else if extension(&path) == "ans" && !path.with_extension("in").exists() {
            problem.warnings.push(no_input(&path));
        } else if extension(&path) == "in" {
            let group = reader.group(folder)?;
            let arguments = reader.over(group, path.with_extension("yaml"))?;
            let (checker_arguments, comparison) = validation(&arguments)?;
            let answer =
                Some(path.with_extension("ans")).filter(|path| path.symlink_metadata().is_ok());
            problem.cases.push(Case {
                comparison,
                checker_arguments: Some(checker_arguments),
                solution_arguments: arguments.args.iter().flat_map(yaml::words).collect(),
                attachments: Some(path.with_extension("files")).filter(|path| path.is_dir()),
                ..Case::new(
                    inside.display().to_string(),
                    Data::File(path),
                    answer.map(Data::File),
                )
            });
        }
    }
    problem.descriptions.extend(reader.files_read);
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
