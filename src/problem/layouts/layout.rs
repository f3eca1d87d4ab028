//! The two kinds of layout, and what their readers share.

use std::path::Path;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};

use crate::model::ByteSize;
use crate::problem::definition::Problem;
use crate::problem::folder::Folder;
use crate::text::read_limited;

/// A layout in which a whole folder is one problem, with its own rules for what is inside.
#[derive(Debug)]
pub struct PackageLayout {
    pub name: &'static str,
    pub is_package: fn(&Folder) -> bool,
    pub read: fn(&Folder, &mut Problem) -> Result<()>,
    /// The stem of a checker that the package keeps where a solution would be.
    pub checker_stem: Option<&'static str>,
}

impl PartialEq for PackageLayout {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A layout in which one file holds all the cases of one source.
pub struct FileLayout {
    pub is_file: fn(&Path) -> bool,
    /// The name or the stem of the source that the file is for, if its path alone says so.
    pub source_name: fn(&Path) -> Option<String>,
    pub read: fn(&Path, &mut Problem) -> Result<()>,
}

/// Reads a file that holds whole cases, which may be far larger than a settings file.
pub fn read_cases_file(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, ByteSize::mib(64))
}

/// Compiles a glob in which `*` does not match `/`.
pub fn compile_glob(pattern: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build()?;
    Ok(glob.compile_matcher())
}
