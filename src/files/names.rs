use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::text::shown;

/// How deep folders may nest, under the problems root or under a problem.
pub const MAX_DEPTH: usize = 32;

/// Hidden files, editor backups and what archivers leave behind.
pub fn is_litter(name: &str) -> bool {
    const BACKUP_ENDINGS: [&str; 8] = [
        "~",
        ".bak",
        ".swp",
        ".orig",
        ".tmp",
        "___jb_tmp___",
        "___jb_old___",
        ":Zone.Identifier",
    ];
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.starts_with("tempCodeRunnerFile.")
        || matches!(name, "__MACOSX" | "__pycache__" | "node_modules")
        || BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Resolves `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// Whether joining `relative` to a folder names something inside that folder.
pub fn stays_inside(relative: &Path) -> bool {
    let normal = normalize(relative);
    let is_plain = |component: Component| matches!(component, Component::Normal(_));
    normal.components().next().is_some() && normal.components().all(is_plain)
}

/// A folder name made of the letters and digits of a title.
pub fn safe_name(title: &str) -> Option<String> {
    const MAX_BYTES: usize = 80;
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> = title
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("-");
    let name = name[..name.floor_char_boundary(MAX_BYTES)].trim_end_matches('-');
    (!name.is_empty()).then(|| name.to_owned())
}

/// All that is directly in `folder`, in no order. An unreadable folder holds nothing.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Everything under `folder` but folders and litter, sorted. Links are followed, each loop once.
///
/// Dangling links and named pipes are listed too, so that the caller can say what they are.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |path: &Path| path == folder || !is_litter(&file_name(path));
    let mut paths = Vec::new();
    let mut entries = WalkDir::new(folder).follow_links(true).into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                let leads_back = entry.path_is_symlink()
                    && entry.depth() > 0
                    && entry
                        .path()
                        .canonicalize()
                        .is_ok_and(|to| folder.starts_with(to));
                if !is_wanted(entry.path()) || leads_back {
                    entries.skip_current_dir();
                } else if entry.depth() > MAX_DEPTH {
                    bail!(
                        "{} has folders nested more than {MAX_DEPTH} deep; flatten them",
                        shown(folder)
                    );
                }
            }
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) => match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) if path.is_dir() && is_wanted(path) => {
                    bail!(
                        "cannot read {}: {cause}; check its permissions",
                        shown(path)
                    )
                }
                (Some(path), Some(_)) if path.is_symlink() => paths.push(path.to_owned()),
                _ => {}
            },
        }
    }
    paths.retain(|path| is_wanted(path));
    paths.sort();
    Ok(paths)
}
