//! A listing of one folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{file_name, is_litter};
use crate::text::shown;

/// The file of a problem's own settings.
pub const PROBLEM_FILE: &str = "problem.toml";

/// The one hidden folder that holds cases.
pub const CPH_FOLDER: &str = ".cph";

/// Whether it is a folder of cases whose own name is left out of their names.
pub fn is_tests(path: &Path) -> bool {
    ["tests", "test", "testcases"].contains(&file_name(path).to_lowercase().as_str())
}

/// Whether the file is a compiled program, such as a compiler's `a.out`.
pub fn is_executable(path: &Path) -> bool {
    // Opening every answer would slow a problem with thousands of cases.
    if path.parent().is_some_and(is_tests) || !path.is_file() {
        return false;
    }
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    // ELF, Mach-O or PE.
    read.is_ok()
        && matches!(
            &magic,
            b"\x7fELF" | b"\xcf\xfa\xed\xfe" | [b'M', b'Z', 0x90, _]
        )
}

/// What one folder holds, without hidden and temporary files.
pub struct Folder {
    pub path: PathBuf,
    /// Anything that is not a folder, including dangling links and named pipes.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub has_cph: bool,
}

impl Folder {
    /// Lists it, sorted.
    pub fn read(path: &Path) -> Result<Self> {
        let mut folder = Self {
            path: path.to_owned(),
            files: Vec::new(),
            folders: Vec::new(),
            has_cph: false,
        };
        let unreadable = || format!("cannot read {}; check its permissions", shown(path));
        for entry in path.read_dir().with_context(unreadable)? {
            let entry = entry.with_context(unreadable)?;
            let name = entry.file_name();
            folder.has_cph |= name == CPH_FOLDER;
            if is_litter(&name.to_string_lossy()) {
                continue;
            }
            let path = entry.path();
            match entry.file_type() {
                Ok(kind) if kind.is_dir() || (kind.is_symlink() && path.is_dir()) => {
                    folder.folders.push(path);
                }
                _ => folder.files.push(path),
            }
        }
        folder.files.sort();
        folder.folders.sort();
        Ok(folder)
    }

    /// The file of that name, in any letter case.
    pub fn file(&self, name: &str) -> Option<&PathBuf> {
        find(&self.files, name)
    }

    /// The folder of that name, in any letter case.
    pub fn folder(&self, name: &str) -> Option<&PathBuf> {
        find(&self.folders, name)
    }
}

/// In any letter case, with the exact name first.
fn find<'a>(paths: &'a [PathBuf], name: &str) -> Option<&'a PathBuf> {
    let exact = paths.iter().find(|path| path.ends_with(name));
    exact.or_else(|| {
        paths
            .iter()
            .find(|path| file_name(path).eq_ignore_ascii_case(name))
    })
}
