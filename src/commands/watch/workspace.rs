//! `judge.toml`, which may break and be mended while we watch.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::index::{Name, name_of};
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::Fingerprint;
use crate::problem::{find_root, open_workspace, select};

/// The workspace, as its settings file now has it.
pub struct WatchedWorkspace {
    /// The last that could be read. Nothing is judged by it while there is an `error`.
    pub workspace: Workspace,
    pub error: Option<String>,
    seen: Fingerprint,
    /// The problem that the user asked to start with.
    name: Option<String>,
    /// That problem, unless the name is a set's.
    named: BTreeSet<Name>,
    /// The solution whose path the user gave.
    pub solutions: Vec<(Name, PathBuf)>,
    /// Its folder, if that is outside the workspace's problems.
    elsewhere: Option<PathBuf>,
}

impl WatchedWorkspace {
    /// An unknown problem is an error; broken settings are not, since they can be mended.
    pub fn find(name: Option<String>) -> Result<Self> {
        let workspace = Workspace::with_defaults(&find_root()?);
        let mut settings = Self {
            workspace,
            error: None,
            seen: Fingerprint::default(),
            name,
            named: BTreeSet::new(),
            solutions: Vec::new(),
            elsewhere: None,
        };
        settings.reload();
        if let (None, Some(name)) = (&settings.error, &settings.name) {
            let named = select(&settings.workspace, std::slice::from_ref(name))?;
            settings.solutions = named
                .iter()
                .filter_map(|found| Some((name_of(found), found.solution.clone()?)))
                .collect();
            settings.named = named
                .iter()
                .filter(|found| found.is_named)
                .map(name_of)
                .collect();
            let outside = named
                .iter()
                .filter(|found| !found.folder.starts_with(&settings.workspace.problems));
            let mut above = outside
                .clone()
                .next()
                .into_iter()
                .flat_map(|found| found.folder.ancestors());
            let common = above.find(|folder| {
                outside
                    .clone()
                    .all(|found| found.folder.starts_with(folder))
            });
            settings.elsewhere = common.map(PathBuf::from);
            settings.workspace.problems = settings
                .elsewhere
                .clone()
                .unwrap_or(settings.workspace.problems);
        }
        Ok(settings)
    }

    /// Whether the user asked for this very problem.
    pub fn is_named(&self, name: &Name) -> bool {
        self.named.iter().any(|named| named.0 == name.0)
    }

    /// The settings file.
    pub fn path(&self) -> PathBuf {
        self.workspace.root.join(WORKSPACE_FILE)
    }

    /// The settings file, as it was last read.
    pub fn fingerprint(&self) -> Fingerprint {
        self.seen.clone()
    }

    /// Returns whether the file had changed.
    pub fn reload(&mut self) -> bool {
        let now = self.seen.retake([self.path()]);
        if std::mem::replace(&mut self.seen, now).same_content(&self.seen) {
            return false;
        }
        match open_workspace(&self.workspace.root) {
            Ok(workspace) => {
                self.workspace = Workspace {
                    problems: self.elsewhere.clone().unwrap_or(workspace.problems),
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
