//! The cases in a package's `data/` folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::groups::{self, CaseNames};
use super::metadata::Metadata;
use super::settings::{DataSettings, GROUP_FILES};
use crate::files::{extension, walk};
use crate::model::Data;
use crate::problem::definition::{Case, Problem, Protocol};
use crate::problem::layouts::yaml;
use crate::problem::leftovers::missing_input_warning;
use crate::text::{list, shown};

/// Adds the cases, and the groups that they are scored in.
pub fn read(data: &Path, metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let mut paths = data_files(data)?;
    let attachments = paths.extract_if(.., |path| is_attachment(path, data));
    problem.descriptions.extend(attachments);

    let settings = DataSettings::read(data, metadata, &paths, problem)?;
    let (arguments, comparison) = settings.validation(&data.join("secret"), problem.protocol)?;
    problem.checker_arguments = arguments;
    if let Some(comparison) = comparison {
        problem.settings.comparison = comparison;
    }

    let inputs = usable_inputs(paths, &mut problem.warnings);
    if metadata.has_type("scoring") || metadata.has_type("score") {
        let names = add_distinct_cases(inputs, &settings, problem)?;
        return groups::read(&settings, &names, problem);
    }
    for input in inputs {
        let case = read_case(&input, &settings, problem.protocol)?;
        problem.cases.push(case);
    }
    Ok(())
}

fn data_files(data: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = GROUP_FILES.map(|name| data.join(name)).to_vec();
    paths.reverse();
    paths.retain(|path| path.is_file());
    paths.extend(walk(&data.join("sample"))?);
    paths.extend(walk(&data.join("secret"))?);
    Ok(paths)
}

/// Whether the file is in a case's `NAME.files/` folder.
fn is_attachment(path: &Path, data: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).take_while(|above| *above != data);
    folders.any(|folder| extension(folder) == "files")
}

/// The inputs among `paths`. Warns of answers with no input, and of inputs that cannot be read.
fn usable_inputs(paths: Vec<PathBuf>, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    let mut unusable = Vec::new();
    for path in paths {
        match extension(&path).as_str() {
            "in" if path.is_file() => inputs.push(path),
            "in" => unusable.push(shown(&path)),
            "ans" if path.with_extension("in").symlink_metadata().is_err() => {
                warnings.push(missing_input_warning(&path));
            }
            _ => {}
        }
    }
    if !unusable.is_empty() {
        warnings.push(format!(
            "these are dangling links or not regular files, so they are not cases: {}",
            list(unusable)
        ));
    }
    inputs
}

fn read_case(input: &Path, settings: &DataSettings, protocol: Protocol) -> Result<Case> {
    let relative = input.strip_prefix(settings.data).unwrap_or(input);
    let name = relative.with_extension("").display().to_string();
    let mut case = Case::new(name, Data::File(input.to_owned()), None);
    let answer = input.with_extension("ans");
    if answer.symlink_metadata().is_ok() {
        case.answer = Some(Data::File(answer.clone()));
    }
    case.answer_path = Some(answer);
    let attachments = input.with_extension("files");
    if attachments.is_dir() {
        case.attachments = Some(attachments);
    }
    if let Some(arguments) = settings.inherited(input, &["args"]) {
        case.solution_arguments = yaml::words(arguments.value);
    }
    let (checker_arguments, comparison) = settings.validation(input, protocol)?;
    case.checker_arguments = Some(checker_arguments);
    case.comparison = comparison;
    Ok(case)
}

/// Scored groups share a case by links, and it needs to run only once. So a case with the same
/// files and arguments as an earlier one becomes an alias of that one.
fn add_distinct_cases(
    inputs: Vec<PathBuf>,
    settings: &DataSettings,
    problem: &mut Problem,
) -> Result<CaseNames> {
    let mut indexes = HashMap::new();
    let mut names = CaseNames::new();
    for input in inputs {
        let case = read_case(&input, settings, problem.protocol)?;
        let files = case.files().chain(case.attachments.as_deref());
        let real_files: Vec<_> = files.map(|path| path.canonicalize().ok()).collect();
        let identity = (
            real_files,
            case.checker_arguments.clone(),
            case.solution_arguments.clone(),
        );
        let index = *indexes.entry(identity).or_insert(problem.cases.len());
        match problem.cases.get_mut(index) {
            Some(first) => first.aliases.push(case.name),
            None => problem.cases.push(case),
        }
        names.insert(input, problem.cases[index].name.clone());
    }
    Ok(names)
}
