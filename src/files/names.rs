//! The parts of paths.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// Whether `name` is a hidden file, an editor's backup, or a folder that a tool generates.
pub fn is_litter(name: &str) -> bool {
    const BACKUP_SUFFIXES: [&str; 8] = [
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
        || BACKUP_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

fn as_text(part: Option<&OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().into_owned()
}

/// The last part, as text.
pub fn file_name(path: &Path) -> String {
    as_text(path.file_name())
}

/// The last part, without its extension.
pub fn stem(path: &Path) -> String {
    as_text(path.file_stem())
}

/// The extension in lower case. It is empty if there is none.
pub fn extension(path: &Path) -> String {
    as_text(path.extension()).to_lowercase()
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
    if name.is_empty() {
        return None;
    }
    Some(name.to_owned())
}

/// As `normalize`, but it follows symbolic links where they change the meaning of a `..`.
pub fn resolve(path: &Path) -> PathBuf {
    let plain = normalize(path);
    let real_folder = |path: &Path| path.parent()?.canonicalize().ok();
    if plain == path || real_folder(&plain) == real_folder(path) {
        return plain;
    }
    match (real_folder(path), path.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => plain,
    }
}

/// Replaces a `~` that starts a path with the home folder, as in `~/lib` and `-I~/lib`.
pub fn expand_home(word: &str) -> String {
    let is_prefix = |before: &str| {
        before.is_empty()
            || before.ends_with(['=', ':', ',', '@'])
            || (before.starts_with('-') && !before.contains('/'))
    };
    match (word.split_once("~/"), std::env::home_dir()) {
        (Some((before, rest)), Some(home)) if is_prefix(before) => {
            format!("{before}{}/{}", home.display(), expand_home(rest))
        }
        _ => word.to_owned(),
    }
}
