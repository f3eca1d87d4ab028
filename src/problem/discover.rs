//! Which folder a command works in, and which problems are there.

use super::layouts::cph;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::answers::{is_executable, missing_input_warning};
use super::catalog::Catalog;
use super::folder::{CPH_FOLDER, Folder, PROBLEM_FILE};
use super::layouts;
use super::pairing::{Pairing, is_case_folder};
use crate::config::{Workspace, has_settings};
use crate::files::{children, extension, file_name, walk};
use crate::language::is_header;
use crate::text::{list, shown};

/// A problem that has been seen but not read.
#[derive(Clone, Debug)]
pub struct Found {
    pub id: String,
    pub folder: PathBuf,
    /// The user named it, and not a set that it is in.
    pub is_named: bool,
    /// The source by whose path the user named it.
    pub solution: Option<PathBuf>,
    pub pairing: Arc<Pairing>,
}

impl Found {
    /// Its id is its path under `root`. The root itself goes by its own name.
    pub(super) fn new(root: &Path, pairing: Pairing) -> Self {
        let inside = pairing
            .folder
            .strip_prefix(root)
            .unwrap_or(&pairing.folder)
            .display()
            .to_string();
        let is_bare = pairing.label.is_some() && !pairing.has_data_beside;
        let parts = [
            Some(inside)
                .filter(|inside| !inside.is_empty())
                .or((!is_bare).then(|| file_name(root))),
            pairing.label.clone(),
        ];
        Self {
            id: parts.into_iter().flatten().collect::<Vec<_>>().join("/"),
            folder: pairing.folder.clone(),
            is_named: false,
            solution: None,
            pairing: pairing.into(),
        }
    }

    /// For a problem that cannot be read, where any file may be the one that mends it.
    pub fn all_files(&self) -> Vec<PathBuf> {
        [
            walk(&self.folder).unwrap_or_default(),
            cph::files(&self.folder),
        ]
        .concat()
    }

    /// A path that stands for this problem alone.
    pub fn key(&self) -> PathBuf {
        self.folder
            .join(self.pairing.label.as_deref().unwrap_or_default())
    }

    /// The stem of its source, if it shares its folder with other problems.
    pub fn stem(&self) -> Option<&str> {
        self.pairing.stem.as_deref()
    }

    /// The warning for its folder's case files that pair with nothing.
    pub fn leftover_warning(&self) -> Option<String> {
        let mut files = self
            .pairing
            .leftovers
            .iter()
            .filter(|path| !is_executable(path));
        match (files.next()?, files.clone().next()) {
            (only, None) if extension(only) == "prob" => Some(format!(
                "{} holds the cases of a source that is not there; move it to the .cph \
                 folder beside that source, or delete it",
                shown(only)
            )),
            (only, None) if ["out", "ans"].contains(&extension(only).as_str()) => {
                Some(missing_input_warning(only))
            }
            (first, _) => Some(format!(
                "these pair with no program, or with no input or answer: {}; name each \
                 after its source, or set `solution` in problem.toml",
                list([first].into_iter().chain(files).map(|path| shown(path)))
            )),
        }
    }
}

/// Every problem at or below `root`, with its path from there as its id.
pub fn problems_under(workspace: &Workspace, root: &Path) -> Vec<Found> {
    Catalog::read(workspace, root).problems()
}

/// Every problem of the workspace.
pub fn all_problems(workspace: &Workspace) -> Vec<Found> {
    problems_under(workspace, &workspace.problems)
}

/// The workspace of the current folder.
pub fn find_workspace() -> Result<Workspace> {
    open_workspace(&find_root()?)
}

/// The workspace at `root`. An archive with no `problems` folder keeps its problems where they are.
pub fn open_workspace(root: &Path) -> Result<Workspace> {
    let mut workspace = Workspace::open(root)?;
    if !workspace.states_problems
        && !workspace.problems.exists()
        && !problems_under(&workspace, root).is_empty()
    {
        workspace.problems = root.to_owned();
    }
    Ok(workspace)
}

/// The nearest folder with a `judge.toml`; else the problem that the current folder is a part of;
/// else the current folder.
pub fn find_root() -> Result<PathBuf> {
    const LEVELS_UP: usize = 4;
    let current = Workspace::current_folder()?;
    if let Some(root) = current.ancestors().find(|folder| has_settings(folder)) {
        return Ok(root.to_owned());
    }
    let workspace = Workspace::with_defaults(&current);
    let is_source = |path: &PathBuf| workspace.settings.languages.of(path).is_some();
    let is_part = |of: &Folder| {
        let own = problems_under(&workspace, &current);
        let is_complete = |found: &Found| {
            found.pairing.package.is_some()
                || !(found.pairing.solutions.is_empty()
                    || (found.pairing.cases.is_empty() && found.pairing.data.is_empty()))
        };
        let is_below = |names: &[&str]| {
            names
                .iter()
                .any(|name| current.starts_with(of.path.join(name)))
        };
        let is_stated = layouts::package(of).is_some()
            || of.file(PROBLEM_FILE).is_some()
            || (of.file("Cargo.toml").is_some() && is_below(&["src", "tests", "testcases"]));
        let is_loose = own.iter().all(|found| found.pairing.solutions.is_empty());
        let has_cases = own.iter().any(|found| found.folder == current) || is_case_folder(&current);
        let is_module =
            own.is_empty() && children(&current).any(|path| is_source(&path) || is_header(&path));
        !own.iter().any(is_complete)
            && (is_stated
                || is_below(&["src", CPH_FOLDER])
                || (is_loose && (has_cases || is_module)))
    };
    let is_home = |folder: &Path| {
        Some(folder) == std::env::home_dir().as_deref()
            || folder == std::env::temp_dir()
            || folder.parent().is_none()
    };
    let above = current
        .ancestors()
        .skip(1)
        .take(LEVELS_UP)
        .take_while(|folder| !is_home(folder));
    let holds_problem = |folder: &Folder| {
        let has_sources = folder.files.iter().any(is_source)
            && !folder.path.ends_with("src")
            && !current.ends_with("src");
        let has_cases_for_src =
            current == folder.path.join("src") && folder.folder("tests").is_some();
        has_sources
            || has_cases_for_src
            || layouts::package(folder).is_some()
            || [PROBLEM_FILE, "Cargo.toml"]
                .iter()
                .any(|name| folder.file(name).is_some())
    };
    let nearest = above
        .filter_map(|folder| Folder::read(folder).ok())
        .find(holds_problem);
    Ok(nearest
        .filter(is_part)
        .map_or(current.clone(), |folder| folder.path))
}
