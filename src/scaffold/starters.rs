//! A new workspace, with the two problems that ship inside the binary.

use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};

use crate::config::WORKSPACE_FILE;
use crate::files::{create_folder, file_name, is_litter, write_new};
use crate::problem::open_workspace;

static STARTERS: [(&str, Dir); 2] = [
    (
        "705-slash-maze",
        include_dir!("$CARGO_MANIFEST_DIR/problems/705-slash-maze"),
    ),
    (
        "816-abbotts-revenge",
        include_dir!("$CARGO_MANIFEST_DIR/problems/816-abbotts-revenge"),
    ),
];

/// Creates what is missing of a workspace. Returns each path, and whether it was created.
pub fn init(root: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let mut outcomes = Vec::new();
    for (name, text) in [
        (WORKSPACE_FILE, include_str!("judge.toml")),
        (".gitignore", ".judge/\n"),
    ] {
        let path = root.join(name);
        let was_written = write_new(&path, text.as_bytes())?;
        outcomes.push((path, was_written));
    }
    let problems = open_workspace(root)?.problems;
    for (name, contents) in &STARTERS {
        let path = problems.join(name);
        let was_written = create_folder(&path, |folder| unpack(contents, folder))?;
        outcomes.push((path, was_written));
    }
    Ok(outcomes)
}

fn unpack(contents: &Dir, folder: &Path) -> Result<()> {
    for entry in contents.entries() {
        if is_litter(&file_name(entry.path())) {
            continue;
        }
        match entry {
            DirEntry::Dir(inner) => unpack(inner, folder)?,
            DirEntry::File(file) => {
                write_new(&folder.join(file.path()), file.contents())?;
            }
        }
    }
    Ok(())
}
