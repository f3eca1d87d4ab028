//! Reads a problem: the workspace's settings, then the layout's, then `problem.toml`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::folder::Folder;
use super::layouts::{Layout, beside, cargo_compete, kattis, pairs, polygon};
use super::{Found, Problem, Protocol, Role, sources};
use crate::config::{Scope, SettingsFile, Workspace};
use crate::files::{expand_home, normalize, stem, walk};
use crate::text::shown;

/// A problem's own settings.
pub const PROBLEM_FILE: &str = "problem.toml";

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
        if let Layout::Unreadable(cause) = &self.layout {
            bail!("{cause}");
        }
        let folder = Folder::read(&self.folder)?;
        let mut settings = workspace.settings.clone();
        let own_path = folder.file(PROBLEM_FILE);
        let own = match own_path {
            Some(path) => SettingsFile::read(path, Scope::Problem, &mut settings.languages)?,
            None => SettingsFile::default(),
        };

        let sources = sources::sources_in(&folder, &settings.languages);
        let mut problem = Problem {
            id: self.id.clone(),
            folder: self.folder.clone(),
            stem: self.stem().map(str::to_owned),
            title: None,
            url: None,
            statement: None,
            solutions: sources::solutions(&sources),
            helpers: sources::helpers(&sources, self.stem()),
            settings,
            protocol: Protocol::Testlib,
            checker_arguments: Vec::new(),
            interactive: false,
            cases: Vec::new(),
            calibration: None,
            descriptions: own_path.into_iter().cloned().collect(),
            warnings: Vec::new(),
            is_stray: false,
        };
        self.read_layout(&folder, &sources, &mut problem)?;
        apply_own_settings(&own, &mut problem)?;

        problem
            .url
            .iter()
            .for_each(|url| problem.settings.languages.use_site(url));
        let statement = STATEMENTS
            .iter()
            .find_map(|name| folder.file(name).filter(|path| path.is_file()));
        problem.statement = problem.statement.take().or(statement.cloned());
        problem.interactive |= problem
            .helpers
            .iter()
            .any(|helper| helper.0 == Role::Interactor);
        problem.order_cases();
        let is_meant = self.is_named
            || workspace.is_declared()
            || Workspace::current_folder()?.starts_with(&self.folder);
        let is_plain =
            matches!(self.layout, Layout::Plain) && own_path.is_none() && !folder.has_cph;
        problem.is_stray =
            !is_meant && is_plain && problem.cases.iter().all(|case| case.answer.is_none());
        Ok(problem)
    }

    fn read_layout(
        &self,
        folder: &Folder,
        sources: &[&PathBuf],
        problem: &mut Problem,
    ) -> Result<()> {
        match &self.layout {
            Layout::Plain | Layout::Unreadable(_) => {
                let headers = folder.files.iter().filter(|path| sources::is_header(path));
                problem
                    .descriptions
                    .extend(sources.iter().copied().chain(headers).cloned());
                if let [only] = beside::stems(folder, &problem.settings.languages).as_slice() {
                    beside::read_cases(folder, only, problem)?;
                }
                return pairs::read_folder(folder, problem);
            }
            Layout::Beside(stem) => beside::read(folder, stem, problem)?,
            Layout::CargoCompete(stem) => cargo_compete::read(folder, stem, problem)?,
            Layout::Kattis => kattis::read(folder, problem)?,
            Layout::Polygon => polygon::read(folder, problem)?,
        }
        let added = problem.cases_folder();
        pairs::read(&added, &walk(&added)?, problem);
        Ok(())
    }
}

fn apply_own_settings(own: &SettingsFile, problem: &mut Problem) -> Result<()> {
    problem.settings.apply(own);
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
    problem.solutions = vec![source];
    Ok(())
}
