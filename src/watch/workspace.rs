//! `judge.toml`, which may be broken and fixed while we watch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::index::{Name, name_of};
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::Fingerprint;
use crate::problem::{Found, find_root, open_workspace, select};

/// The workspace, according to its settings file.
pub struct WatchedWorkspace {
    /// The last one that could be read. Nothing is judged while there is an `error`.
    pub workspace: Workspace,
    pub error: Option<String>,
    seen: Fingerprint,
    /// The problem that the user asked to start with.
    name: Option<String>,
    /// That problem's folder, unless the name is a set's.
    named: BTreeSet<PathBuf>,
    /// The solution whose path the user gave.
    pub solutions: Vec<(Name, PathBuf)>,
    /// What to watch instead of the workspace's problems, if the named ones are outside them.
    outside_folder: Option<PathBuf>,
}

impl WatchedWorkspace {
    /// An unknown problem is an error; broken settings are not, since they can be fixed.
    pub fn find(name: Option<String>) -> Result<Self> {
        let mut watched = Self {
            workspace: Workspace::with_defaults(&find_root()?),
            error: None,
            seen: Fingerprint::default(),
            name,
            named: BTreeSet::new(),
            solutions: Vec::new(),
            outside_folder: None,
        };
        watched.reload();
        if watched.error.is_none() && watched.name.is_some() {
            watched.remember(&select(&watched.workspace, watched.name.as_slice())?);
        }
        Ok(watched)
    }

    /// Records what the name on the command line selected.
    fn remember(&mut self, selected: &[Found]) {
        let mut outside = Vec::new();
        for found in selected {
            if let Some(solution) = &found.solution {
                self.solutions.push((name_of(found), solution.clone()));
            }
            if found.is_named {
                self.named.insert(found.folder.clone());
            }
            if !found.folder.starts_with(&self.workspace.problems) {
                outside.push(found.folder.as_path());
            }
        }
        if let Some(folder) = common_ancestor(&outside) {
            self.outside_folder = Some(folder.to_owned());
            self.workspace.problems = folder.to_owned();
        }
    }

    /// Whether the user asked for this very problem.
    pub fn is_named(&self, name: &Name) -> bool {
        self.named.contains(&name.folder)
    }

    /// The settings file.
    pub fn path(&self) -> PathBuf {
        self.workspace.root.join(WORKSPACE_FILE)
    }

    /// The settings file, as it was last read.
    pub fn fingerprint(&self) -> &Fingerprint {
        &self.seen
    }

    /// Whether the workspace has been renamed. Our current folder has then moved with it.
    pub fn has_moved(&self) -> bool {
        let root = &self.workspace.root;
        !root.exists() && find_root().is_ok_and(|found| found != *root)
    }

    /// Returns whether the file had changed.
    pub fn reload(&mut self) -> bool {
        let now = self.seen.retake([self.path()]);
        let is_same = self.seen.same_content(&now);
        self.seen = now;
        if is_same {
            return false;
        }
        match open_workspace(&self.workspace.root) {
            Ok(workspace) => {
                self.workspace = Workspace {
                    problems: self.outside_folder.clone().unwrap_or(workspace.problems),
                    ..workspace
                };
                self.error = None;
            }
            Err(error) => self.error = Some(format!("{error:#}")),
        }
        true
    }

    /// The problems that the user named, or whose folder they are in.
    pub fn preferred(&self) -> BTreeSet<Name> {
        select(&self.workspace, self.name.as_slice())
            .iter()
            .flatten()
            .map(name_of)
            .collect()
    }
}

fn common_ancestor<'a>(paths: &[&'a Path]) -> Option<&'a Path> {
    let mut ancestors = paths.first()?.ancestors();
    ancestors.find(|folder| paths.iter().all(|path| path.starts_with(folder)))
}
