//! Adds the cases of an archive to a problem that exists.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use super::archive::unpack;
use crate::config::Workspace;
use crate::files::file_name;
use crate::model::Data;
use crate::problem::{Case, Found, Problem, Role, add_named_case, problems_under};
use crate::process::interruption;
use crate::text::{cleaned, list, shown};

/// What became of an archive's cases.
#[derive(Default)]
pub struct AddedCases {
    /// The paths of the new inputs.
    pub inputs: Vec<PathBuf>,
    /// How many the problem had already.
    pub known: usize,
    /// Those of `inputs` that an earlier case has too, with another answer.
    pub conflicting: Vec<PathBuf>,
    /// The names of the files that look like parts of cases, and pair with nothing.
    pub unpaired: Vec<String>,
    /// Whether the archive has a checker or an interactor, which was left out.
    pub has_checker: bool,
}

/// Adds all the new cases, or none. With a `group`, they go into a folder of that name.
pub fn add_archive(
    workspace: &Workspace,
    problem: &Problem,
    archive: &Path,
    group: Option<&str>,
) -> Result<AddedCases> {
    let scratch = workspace.cache.scratch()?;
    let folder = scratch.path().join("archive");
    fs::create_dir(&folder).with_context(|| workspace.cache.cannot_write())?;
    unpack(archive, &folder, workspace)?;
    let (found, unpacked) = only_problem(workspace, &folder, archive)?;
    let mut added = AddedCases {
        has_checker: unpacked.has_helper(Role::Checker) || unpacked.interactive,
        unpaired: found
            .pairing
            .leftovers
            .files()
            .map(|it| file_name(&it.path))
            .collect(),
        ..AddedCases::default()
    };
    if let Err(error) = copy_cases(&unpacked.cases, problem, group, &mut added) {
        for input in &added.inputs {
            let _ = fs::remove_file(input);
            let _ = fs::remove_file(input.with_extension("out"));
        }
        return Err(error);
    }
    Ok(added)
}

/// The one problem with cases in an archive that has been unpacked into `folder`.
fn only_problem(workspace: &Workspace, folder: &Path, archive: &Path) -> Result<(Found, Problem)> {
    let name = shown(archive);
    let mut problems = Vec::new();
    for found in problems_under(workspace, folder) {
        if found.folder.starts_with(folder) {
            let problem = found.load(workspace);
            problems.push((
                found,
                problem.with_context(|| format!("{name} cannot be read"))?,
            ));
        }
    }
    // An interactive problem with no cases is given an empty one.
    let is_real = |case: &Case| !matches!(&case.input, Data::Bytes(bytes) if bytes.is_empty());
    problems.retain(|(_, problem)| problem.cases.iter().any(is_real));
    match problems.len() {
        0 => bail!("{name} holds no cases such as 1.in and 1.out; check that it is the right file"),
        1 => Ok(problems.remove(0)),
        _ => bail!(
            "{name} holds several problems: {}; make a set of them with `judge new NAME --from`",
            list(problems.iter().map(|(found, _)| &found.id))
        ),
    }
}

fn copy_cases(
    cases: &[Case],
    problem: &Problem,
    group: Option<&str>,
    added: &mut AddedCases,
) -> Result<()> {
    let known = answers_by_input(problem);
    for case in cases {
        interruption().check()?;
        let input = bytes_of(&case.input)?;
        let answer = case.answer.as_ref().map(bytes_of).transpose()?;
        let answers = known.get(&blake3::hash(&input));
        if let Some(answers) = answers
            && answer
                .as_ref()
                .is_none_or(|it| answers.contains(&answer_hash(it)))
        {
            added.known += 1;
            continue;
        }
        let name = Path::new(group.unwrap_or_default()).join(&case.name);
        let path = add_named_case(problem, &name.to_string_lossy(), &input, answer.as_deref())?;
        if answers.is_some_and(|answers| !answers.is_empty()) {
            added.conflicting.push(path.clone());
        }
        added.inputs.push(path);
    }
    Ok(())
}

/// The hashes of the problem's inputs, each with those of its answers.
fn answers_by_input(problem: &Problem) -> HashMap<blake3::Hash, HashSet<blake3::Hash>> {
    let mut known: HashMap<_, HashSet<_>> = HashMap::new();
    for case in &problem.cases {
        if let Ok(input) = bytes_of(&case.input) {
            let answer = case.answer.as_ref().and_then(|it| bytes_of(it).ok());
            let answers = known.entry(blake3::hash(&input)).or_default();
            answers.extend(answer.map(|it| answer_hash(&it)));
        }
    }
    known
}

fn answer_hash(answer: &[u8]) -> blake3::Hash {
    blake3::hash(&cleaned(answer))
}

fn bytes_of(data: &Data) -> Result<Cow<'_, [u8]>> {
    match data {
        Data::Bytes(bytes) => Ok(bytes.into()),
        Data::File(path) => Ok(fs::read(path)
            .with_context(|| format!("cannot read {}", shown(path)))?
            .into()),
    }
}
