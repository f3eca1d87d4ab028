//! A new problem's folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::templates::Facts;
use super::{Templates, archive};
use crate::config::Workspace;
use crate::files::{MAX_DEPTH, create_folder, is_litter, normalize, stays_inside, write_new};
use crate::problem::{PROBLEM_FILE, Problem, Role, all_problems, problems_under};
use crate::process::interruption;
use crate::text::shown;

/// The folder for a problem called `name`, which is checked to be one that will be found.
pub fn place_for(workspace: &Workspace, name: &str) -> Result<PathBuf> {
    // A path that leads from here into the problems is taken as a path, as `test` takes it.
    let (current, path) = (
        Workspace::current_folder()?,
        normalize(&std::path::absolute(name).unwrap_or_default()),
    );
    let is_path = name.starts_with(['.', '/']) || !current.starts_with(&workspace.problems);
    let inside = path
        .strip_prefix(&workspace.problems)
        .ok()
        .filter(|inside| is_path && stays_inside(inside));
    place_of(
        workspace,
        name,
        &inside.map_or_else(|| normalize(Path::new(name)), Path::to_owned),
    )
}

/// The same, for the path `inside` the problems' folder.
pub fn place_of(workspace: &Workspace, name: &str, inside: &Path) -> Result<PathBuf> {
    let is_plain = stays_inside(inside)
        && inside
            .iter()
            .all(|part| !is_litter(&part.to_string_lossy()));
    ensure!(
        is_plain && inside.iter().count() <= MAX_DEPTH && !name.contains(char::is_control),
        "`{name}` cannot name a problem; use a visible folder name under \
         {}, such as `1900a` or `icpc/2000/a`",
        shown(&workspace.problems)
    );
    let place = workspace.problems.join(inside);
    ensure!(
        place != workspace.templates(),
        "`{name}` is where templates are kept; choose another name"
    );
    let around = all_problems(workspace).into_iter().find(|found| {
        found.stem().is_none()
            && found.pairing.hides_folders()
            && place.starts_with(&found.folder)
            && place != found.folder
    });
    match around {
        Some(found) => anyhow::bail!(
            "{} would be inside the problem {}, where it is not looked for; \
             choose another name, or run this from the folder above",
            shown(&place),
            found.id
        ),
        None => Ok(place),
    }
}

/// What a new problem's folder is to hold.
pub struct NewProblem<'a> {
    pub workspace: &'a Workspace,
    pub templates: &'a Templates<'a>,
    /// The text of `problem.toml`.
    pub settings: Option<String>,
    /// Paths in the folder, and their contents.
    pub files: Vec<(String, Vec<u8>)>,
    pub archive: Option<&'a Path>,
    pub facts: Facts,
}

impl NewProblem<'_> {
    /// Returns `false`, and writes nothing, if the place is taken.
    pub fn create(&self, place: &Path) -> Result<bool> {
        create_folder(place, |folder| {
            match self.archive {
                Some(path) => archive::unpack(path, folder, self.workspace)?,
                None => std::fs::create_dir(folder.join("tests"))?,
            }
            if let Some(settings) = &self.settings {
                write_new(&folder.join(PROBLEM_FILE), settings.as_bytes())?;
            }
            for (name, bytes) in &self.files {
                interruption().check()?;
                write_new(&folder.join(name), bytes)?;
            }
            if !self.holds_solution(folder) {
                let (name, text) = self.templates.solution(&self.facts)?;
                write_new(&folder.join(name), &text)?;
            }
            Ok(())
        })
    }

    /// An archive may bring its own solution, or several problems.
    fn holds_solution(&self, folder: &Path) -> bool {
        let found = if self.archive.is_some() {
            problems_under(self.workspace, folder)
        } else {
            Vec::new()
        };
        found.iter().any(|found| {
            found.folder != folder
                || found
                    .load(self.workspace)
                    .is_ok_and(|problem| !problem.solutions.is_empty())
        })
    }
}

/// Adds whichever of the helpers in `roles` is missing, and returns the paths written.
pub fn add_helpers(
    problem: &Problem,
    roles: &[Role],
    templates: &Templates,
) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for &role in roles {
        if problem.helper(role)?.is_none() {
            let (ending, text) = templates.helper(role, &Facts::of(problem))?;
            let path = problem
                .folder
                .join(format!("{}.{ending}", problem.helper_stem(role)));
            written.extend(write_new(&path, &text)?.then_some(path));
        }
    }
    Ok(written)
}
