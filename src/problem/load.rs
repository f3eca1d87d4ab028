//! Reads a problem: the workspace's settings, then the layout's, then `problem.toml`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};

use super::answers::is_executable;
use super::definition::{Case, Problem, Role};
use super::discover::Found;
use super::folder::{Folder, PROBLEM_FILE};
use super::layouts::{atcoder_tools, cargo_compete, competitest, cph, kattis, polygon};
use super::pairing::{CaseFiles, Package, Pairing, competitest_number, role_of};
use super::sources;
use crate::config::{Scope, SettingsFile, Workspace};
use crate::files::{FileState, expand_home, extension, normalize, stem};
use crate::language::not_set_up;
use crate::model::{Data, Mode, Source};
use crate::text::shown;

const STATEMENTS: [&str; 7] = [
    "statement.md",
    "statement.txt",
    "statement.html",
    "statement.htm",
    "statement.tex",
    "statement.pdf",
    "README.md",
];

impl Found {
    /// Reads the problem.
    pub fn load(&self, workspace: &Workspace) -> Result<Problem> {
        let pairing = &*self.pairing;
        if let Some(Package::Refused(cause)) = &pairing.package {
            bail!("{cause}");
        }
        let mut settings = workspace.settings.clone();
        let own_paths = pairing
            .settings
            .iter()
            .filter(|path| extension(path) == "toml");
        let own = own_paths
            .map(|path| SettingsFile::read(path, Scope::Problem, &mut settings.languages))
            .collect::<Result<Vec<_>>>()?;
        let source = |path: &PathBuf| Source {
            neighbours: pairing.neighbours.clone(),
            ..Source::file(path.clone())
        };
        let (solutions, foreign): (Vec<&PathBuf>, Vec<&PathBuf>) = pairing
            .solutions
            .iter()
            .partition(|path| settings.languages.of(path).is_some());
        let mut problem = Problem {
            id: self.id.clone(),
            folder: self.folder.clone(),
            stem: pairing.stem.clone(),
            has_default: pairing.default.is_some() || solutions.len() == 1,
            solutions: solutions.into_iter().map(source).collect(),
            obstacle: foreign.first().and_then(|path| not_set_up(path)),
            helpers: helpers(&pairing.helpers)
                .into_iter()
                .map(|(role, path)| (role, source(path)))
                .collect(),
            settings,
            descriptions: [
                &pairing.settings[..],
                &pairing.data,
                &pairing.modules,
                &pairing.solutions,
            ]
            .concat(),
            ..Problem::default()
        };
        read_layout(pairing, &mut problem)?;
        own.iter()
            .try_for_each(|own| apply_own_settings(own, &mut problem))?;
        problem
            .url
            .iter()
            .for_each(|url| problem.settings.languages.use_site(url));
        if let Some(package) = problem
            .solutions
            .iter()
            .find_map(|source| problem.settings.languages.package_of(source))
        {
            problem
                .descriptions
                .extend(problem.settings.languages.use_package(&package)?);
        }
        problem.solutions = problem
            .solutions
            .iter()
            .map(|source| problem.with_included(source.clone()))
            .collect();
        problem.descriptions.extend(
            problem
                .included
                .iter()
                .flat_map(|included| &included.files)
                .map(|(path, _)| path.clone()),
        );
        problem.interactive |= problem
            .helpers
            .iter()
            .any(|helper| helper.0 == Role::Interactor);
        if problem.cases.is_empty()
            && problem
                .helpers
                .iter()
                .any(|helper| helper.0 == Role::Interactor)
            && pairing.package.is_none()
        {
            // Most interactors make up their own test.
            problem.cases.push(Case::new(
                "dialogue".to_owned(),
                Data::Bytes(Vec::new()),
                None,
            ));
        }
        problem.order_cases();
        let is_stated = pairing.package.is_some() || !pairing.data.is_empty();
        problem.states_streams = is_stated || (problem.url.is_some() && problem.title.is_some());
        let is_meant = self.is_named
            || workspace.is_declared()
            || Workspace::current_folder()?.starts_with(&self.folder);
        let is_known = is_stated
            || !own.is_empty()
            || pairing
                .cases
                .iter()
                .any(|case| competitest_number(&case.input).is_some());
        problem.is_stray =
            !is_meant && !is_known && problem.cases.iter().all(|case| case.answer.is_none());
        Ok(problem)
    }
}

impl Problem {
    /// The file that says how to solve it, if it has one.
    pub fn find_editorial(&self) -> Option<PathBuf> {
        Folder::read(&self.folder)
            .ok()?
            .file("editorial.md")
            .cloned()
    }

    /// The file of its statement, if it has one.
    pub fn find_statement(&self) -> Option<PathBuf> {
        let folder = Folder::read(&self.folder).ok()?;
        let own = self
            .stem
            .iter()
            .flat_map(|stem| ["md", "pdf"].map(|ending| format!("{stem}.{ending}")));
        let mut names = own.chain(STATEMENTS.map(str::to_owned));
        self.statement.clone().or_else(|| {
            names.find_map(|name| folder.file(&name).filter(|path| path.is_file()).cloned())
        })
    }
}

/// In a folder of several problems, `A_brute.cpp` comes before `brute.cpp`.
fn helpers(paths: &[PathBuf]) -> Vec<(Role, &PathBuf)> {
    let all: Vec<_> = paths
        .iter()
        .filter_map(|path| Some((role_of(path)?, path)))
        .collect();
    let has_own = |role: Role| {
        all.iter()
            .any(|((other, owner), _)| *other == role && owner.is_some())
    };
    all.iter()
        .filter(|((role, owner), _)| owner.is_some() || !has_own(*role))
        .map(|((role, _), path)| (*role, *path))
        .collect()
}

fn read_layout(pairing: &Pairing, problem: &mut Problem) -> Result<()> {
    match pairing.package {
        Some(Package::Kattis) => kattis::read(&Folder::read(&pairing.folder)?, problem)?,
        Some(Package::Polygon) => polygon::read(&Folder::read(&pairing.folder)?, problem)?,
        _ => {}
    }
    for path in &pairing.data {
        match extension(path).as_str() {
            "prob" => cph::read(path, problem)?,
            "yml" => cargo_compete::read(path, problem)?,
            _ => competitest::read(path, problem)?,
        }
    }
    let metadata = pairing
        .settings
        .iter()
        .filter(|path| extension(path) == "json");
    metadata
        .filter_map(|path| atcoder_tools::Metadata::read(path))
        .for_each(|metadata| metadata.apply(problem));
    pairing
        .cases
        .iter()
        .for_each(|files| add_case(files, problem));
    Ok(())
}

fn add_case(files: &CaseFiles, problem: &mut Problem) {
    if !files.input.is_file() {
        return problem.warnings.push(format!(
            "{} is a dangling link or no regular file, so it is no case",
            shown(&files.input)
        ));
    }
    let answers: Vec<&PathBuf> = files
        .answers
        .iter()
        .filter(|path| !is_executable(path))
        .collect();
    if let [chosen, other, ..] = answers[..]
        && !FileState::read(chosen).same_content(&FileState::read(other))
    {
        problem.warnings.push(format!(
            "{} is the answer, and {} differs from it; delete one",
            shown(chosen),
            shown(other)
        ));
    }
    let is_own = |(owner, _): &(String, String)| {
        problem
            .solutions
            .iter()
            .any(|source| stem(&source.path) == *owner)
    };
    let number = competitest_number(&files.input)
        .filter(is_own)
        .map(|(_, number)| number);
    if number.is_some() {
        problem.settings.compare_as(Mode::Tokens);
    }
    let answer = answers.first().map(|path| Data::File(path.to_path_buf()));
    problem.cases.push(Case::new(
        number.unwrap_or(files.name.clone()),
        Data::File(files.input.clone()),
        answer,
    ));
}

fn apply_own_settings(own: &SettingsFile, problem: &mut Problem) -> Result<()> {
    problem.settings.apply(own);
    problem.format = own.format.clone().or(problem.format.take());
    problem.title = own.title.clone().or(problem.title.take());
    problem.url = own.url.clone().or(problem.url.take());
    problem.interactive = own.interactive.unwrap_or(problem.interactive);
    problem.calibration = problem.calibration.filter(|_| own.time_limit.is_none());
    for case in &mut problem.cases {
        case.time_limit = case.time_limit.filter(|_| own.time_limit.is_none());
        case.comparison = case.comparison.map(|comparison| own.adjust(comparison));
    }

    let Some(name) = &own.solution else {
        return Ok(());
    };
    let path = normalize(&problem.folder.join(expand_home(name)));
    // In a folder of several problems, the key is about the one with that stem.
    if problem.stem.as_ref().is_some_and(|own| *own != stem(&path)) {
        return Ok(());
    }
    let setting = format!("{}: `solution`", shown(&problem.folder.join(PROBLEM_FILE)));
    ensure!(
        path.exists(),
        "{setting} names {name}, which does not exist; correct the name"
    );
    let source = sources::program_at(&path, &problem.settings.languages, None).context(setting)?;
    problem.solutions.retain(|other| other.path != source.path);
    problem.solutions.insert(0, source);
    problem.has_default = true;
    Ok(())
}
