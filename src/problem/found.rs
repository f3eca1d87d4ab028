//! A problem whose files are known, before any of them is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layouts::cph;
use super::pairing::Pairing;
use crate::config::Workspace;
use crate::files::{file_name, walk};
use crate::model::Target;
use crate::text::shown;

/// The rest are for `judge list`.
const MAX_STRAY_WARNINGS: usize = 2;

/// A problem that has been found but not loaded.
#[derive(Clone, Debug)]
pub struct Found {
    pub id: String,
    pub folder: PathBuf,
    /// The user named this problem, and not a set that it is in.
    pub is_named: bool,
    /// Set if the user chose the problem by the path of this source.
    pub solution: Option<PathBuf>,
    pub pairing: Arc<Pairing>,
}

impl Found {
    /// Its id is its path under `root`. A problem in the root itself takes the root's name.
    pub(super) fn new(root: &Path, pairing: Pairing) -> Self {
        let relative = pairing.folder.strip_prefix(root).unwrap_or(&pairing.folder);
        let mut parts = Vec::new();
        if !relative.as_os_str().is_empty() {
            parts.push(relative.display().to_string());
        } else if pairing.label.is_none() || pairing.has_data_beside {
            parts.push(file_name(root));
        }
        parts.extend(pairing.label.clone());
        Self {
            id: parts.join("/"),
            folder: pairing.folder.clone(),
            is_named: false,
            solution: None,
            pairing: pairing.into(),
        }
    }

    /// Every file in its folder. If it cannot be loaded, a change to any of them may fix that.
    pub fn all_files(&self) -> Vec<PathBuf> {
        let mut files = walk(&self.folder).unwrap_or_default();
        files.extend(cph::files(&self.folder));
        files
    }

    /// How a command names it: by its id, or by a path where the id would not work.
    pub fn target(&self, workspace: &Workspace) -> Target {
        let mut problem = self.id.clone();
        if !self.folder.starts_with(&workspace.problems) || problem.starts_with('-') {
            problem = match self.pairing.solutions.first() {
                Some(solution) if self.stem().is_some() => shown(solution),
                _ => shown(&self.folder),
            };
            if !problem.starts_with(['.', '/']) {
                problem.insert_str(0, "./");
            }
        }
        let solution = None;
        Target { problem, solution }
    }

    /// A path that identifies this problem.
    pub fn key(&self) -> PathBuf {
        let label = self.pairing.label.as_deref();
        self.folder.join(label.unwrap_or_default())
    }

    /// The same problem, with the source that `--solution` names, if it names one.
    pub fn with_solution(&self, path: Option<&PathBuf>) -> Self {
        Self {
            solution: path.or(self.solution.as_ref()).cloned(),
            ..self.clone()
        }
    }

    /// The stem of its source, if it shares its folder with other problems.
    pub fn stem(&self) -> Option<&str> {
        self.pairing.stem.as_deref()
    }

    /// The warnings for files that look like its cases, but pair with nothing.
    pub fn leftover_warnings(&self) -> Vec<String> {
        let mut warnings = self.pairing.leftovers.warnings().to_vec();
        if !self.pairing.has_cases() && self.pairing.package.is_none() {
            let strays = self.pairing.strays.warnings().iter();
            warnings.extend(strays.take(MAX_STRAY_WARNINGS).cloned());
        }
        warnings
    }
}
