//! Walks folders, with one rule for symbolic links.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::names::{file_name, is_litter};
use crate::text::shown;

/// How deep folders may nest, under the problems root or under a problem.
pub const MAX_DEPTH: usize = 32;

/// The entries of `folder`, in any order. An unreadable folder has none.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Whether `path` is a link to a folder that contains it. Every other link is followed.
pub fn leads_back(path: &Path) -> bool {
    if path.is_symlink()
        && let Ok(target) = path.canonicalize()
    {
        let mut parents = path.ancestors().skip(1).flat_map(Path::canonicalize);
        return parents.any(|parent| parent.starts_with(&target));
    }
    false
}

/// `top` and the wanted entries under it. An error is a dangling link, or an unreadable folder.
pub fn descend(
    top: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
    let entries = WalkDir::new(top)
        .follow_links(true)
        .max_depth(2 * MAX_DEPTH)
        .into_iter();
    entries.filter_entry(move |entry| {
        let loops = entry.path_is_symlink() && leads_back(entry.path());
        entry.depth() == 0 || (!loops && is_wanted(entry.path()))
    })
}

/// Everything under `folder`, sorted, except folders and the names that `is_litter` matches.
///
/// Dangling links and named pipes are listed too, so that the caller can say what they are.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |path: &Path| path == folder || !is_litter(&file_name(path));
    let mut paths = Vec::new();
    for entry in descend(folder, is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => ensure!(
                entry.depth() <= MAX_DEPTH,
                "{} has folders nested more than {MAX_DEPTH} deep; flatten them",
                shown(folder)
            ),
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) => {
                if let Some(path) = error.path()
                    && let Some(cause) = error.io_error()
                    && is_wanted(path)
                {
                    ensure!(
                        !path.is_dir(),
                        "cannot read {}: {cause}; check its permissions",
                        shown(path)
                    );
                    if path.is_symlink() {
                        paths.push(path.to_owned());
                    }
                }
            }
        }
    }
    paths.sort();
    Ok(paths)
}
