//! A new problem's folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::archive;
use super::templates::{Template, TemplateValues, Templates};
use crate::config::Workspace;
use crate::files::{MAX_DEPTH, create_folder, is_litter, normalize, stays_inside, write_new};
use crate::problem::{PROBLEM_FILE, Problem, Role, all_problems, problems_under};
use crate::process::interruption;
use crate::text::shown;

/// The folder for a new problem called `name`. It is an error if no command would find it there.
pub fn place_for(workspace: &Workspace, name: &str) -> Result<PathBuf> {
    // A path that leads from here into the problems is taken as a path, as `test` takes it.
    let is_inside = Workspace::current_folder()?.starts_with(&workspace.problems);
    let path = normalize(&std::path::absolute(name).unwrap_or_default());
    if (name.starts_with(['.', '/']) || !is_inside)
        && let Ok(inside) = path.strip_prefix(&workspace.problems)
        && stays_inside(inside)
    {
        return place_of(workspace, name, inside);
    }
    place_of(workspace, name, &normalize(Path::new(name)))
}

/// The same, for the path `inside` the problems' folder.
pub fn place_of(workspace: &Workspace, name: &str, inside: &Path) -> Result<PathBuf> {
    let is_hidden = inside.iter().any(|part| is_litter(&part.to_string_lossy()));
    let is_too_deep = inside.iter().count() > MAX_DEPTH;
    ensure!(
        stays_inside(inside) && !is_hidden && !is_too_deep && !name.contains(char::is_control),
        "`{name}` cannot name a problem; use a visible folder name under \
         {}, such as `1900a` or `icpc/2000/a`",
        shown(&workspace.problems)
    );
    let place = workspace.problems.join(inside);
    ensure!(
        place != workspace.templates(),
        "`{name}` is where templates are kept; choose another name"
    );
    for found in all_problems(workspace) {
        let is_around = place.starts_with(&found.folder) && place != found.folder;
        if is_around && found.stem().is_none() && found.pairing.hides_folders() {
            bail!(
                "{} would be inside the problem {}, where it would not be found; \
                 choose another name, or run this from the folder above",
                shown(&place),
                found.id
            );
        }
    }
    Ok(place)
}

/// The contents of a new problem's folder.
pub struct NewProblem<'a> {
    pub workspace: &'a Workspace,
    pub templates: &'a Templates<'a>,
    /// The text of `problem.toml`.
    pub settings: Option<String>,
    /// Paths in the folder, and their contents.
    pub files: Vec<(String, Vec<u8>)>,
    pub archive: Option<&'a Path>,
    pub values: TemplateValues,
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
            if self.archive.is_none() || !self.holds_solution(folder) {
                let (name, text) = self.templates.solution(&self.values)?;
                write_new(&folder.join(name), &text)?;
            }
            Ok(())
        })
    }

    /// An archive may bring its own solution, or several problems.
    fn holds_solution(&self, folder: &Path) -> bool {
        problems_under(self.workspace, folder).iter().any(|found| {
            let has_solution = |problem: Problem| !problem.solutions.is_empty();
            found.folder != folder || found.load(self.workspace).is_ok_and(has_solution)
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
        if problem.helper(role)?.is_some() {
            continue;
        }
        let Template { extension, text } = templates.helper(role, &TemplateValues::of(problem))?;
        let name = format!("{}.{extension}", problem.helper_stem(role));
        let path = problem.folder.join(name);
        if write_new(&path, &text)? {
            written.push(path);
        }
    }
    Ok(written)
}
