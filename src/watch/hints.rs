//! Decides which file events matter, and keeps the watches in step with the folders.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::debounce::Debounce;
use super::folders::{Folders, is_followed};
use super::index::Index;
use super::message::Change;
use super::workspace::WatchedWorkspace;
use crate::config::Workspace;
use crate::files::{Fingerprint, is_litter};
use crate::problem::CPH_FOLDER;

/// Where hints come from, and those that have not been acted on.
pub struct Hints {
    pub folders: Folders,
    pub pending: Debounce,
}

impl Hints {
    /// With none pending.
    pub fn new(folders: Folders) -> Self {
        Self {
            folders,
            pending: Debounce::default(),
        }
    }

    /// Watches the problems' folders, all that is in them, and the folders above them.
    pub fn follow_problems(&mut self, workspace: &Workspace) {
        for top in workspace.searched_folders() {
            self.folders.follow_file(top);
            self.folders.follow_tree(top);
        }
    }

    /// Watches the files that a build read, wherever they are.
    pub fn follow_inputs(&mut self, inputs: &Fingerprint) {
        for path in inputs.paths() {
            let is_covered = path.parent().is_some_and(|it| self.folders.is_watched(it));
            if !is_covered || path.is_symlink() {
                self.folders.follow_file(path);
            }
        }
    }

    /// Makes `path` pending, unless no problem can depend on it.
    pub fn add(
        &mut self,
        path: PathBuf,
        change: Change,
        watched: &WatchedWorkspace,
        index: &Index,
    ) {
        let tops = || watched.workspace.searched_folders();
        let is_known = path == watched.path() || index.knows(&path);
        if tops().any(|top| top.starts_with(&path)) {
            self.follow_problems(&watched.workspace);
        } else if tops().any(|top| is_visible_in(top, &path)) {
            let may_be_folder =
                self.folders.is_watched(&path) || path.is_symlink() || path.is_dir();
            if may_be_folder && is_followed(&path) {
                self.folders.follow_tree(&path);
            }
        } else if !is_known {
            return;
        }
        // A folder or a link may have been replaced, with the inputs below it.
        if !path.is_file() || path.is_symlink() {
            for input in index.inputs_at(&path) {
                self.folders.follow_file(input);
            }
        }
        let group = match index.around(&path).next() {
            Some(tracked) => tracked.found.folder.clone(),
            None => path.clone(),
        };
        self.pending
            .add(&group, path, change, is_known, Instant::now());
    }
}

/// Whether `path` is under `problems`, and is neither hidden nor an editor's temporary file.
fn is_visible_in(problems: &Path, path: &Path) -> bool {
    let Ok(inside) = path.strip_prefix(problems) else {
        return false;
    };
    inside
        .iter()
        .all(|part| part == CPH_FOLDER || !is_litter(&part.to_string_lossy()))
}
