//! Looking through folders, with one rule for links.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::names::{file_name, is_litter};
use crate::text::shown;

/// How deep folders may nest, under the problems root or under a problem.
pub const MAX_DEPTH: usize = 32;

/// All that is directly in `folder`, in no order. An unreadable folder holds nothing.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Whether `path` is a link to a folder that it is in. Every other link is followed.
pub fn leads_back(path: &Path) -> bool {
    let Some(target) = path
        .is_symlink()
        .then(|| path.canonicalize().ok())
        .flatten()
    else {
        return false;
    };
    let mut above = path
        .ancestors()
        .skip(1)
        .filter_map(|above| above.canonicalize().ok());
    above.any(|real| real.starts_with(&target))
}

/// `top` and all under it that `is_wanted`. An error is a dangling link, or an unreadable folder.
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

/// Everything under `folder` but folders and litter, sorted.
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
            Err(error) => match (
                error.path().filter(|path| is_wanted(path)),
                error.io_error(),
            ) {
                (Some(path), Some(cause)) if path.is_dir() => bail!(
                    "cannot read {}: {cause}; check its permissions",
                    shown(path)
                ),
                (Some(path), Some(_)) if path.is_symlink() => paths.push(path.to_owned()),
                _ => {}
            },
        }
    }
    paths.sort();
    Ok(paths)
}
