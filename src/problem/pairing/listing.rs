//! The rule's input: what each folder holds.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::files::file_name;
use crate::language::EntryPoint;
use crate::problem::layouts::Package;

/// A source, and the few facts about it that the rule needs.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    pub path: PathBuf,
    /// `None` if its language is not set up.
    pub entry: Option<EntryPoint>,
    /// A source in another language is preferred as the default solution.
    pub yields: bool,
    /// It is empty, or unchanged since it was made from a template.
    pub is_template: bool,
    pub is_bundle: bool,
}

impl SourceFile {
    /// Whether it is in `src/bin`, where Cargo makes a program of each file.
    pub(super) fn is_cargo_binary(&self) -> bool {
        let folder = self.path.parent();
        folder.is_some_and(|folder| folder.ends_with("src/bin"))
    }
}

/// The path of each source.
pub fn paths(sources: &[&SourceFile]) -> Vec<PathBuf> {
    sources.iter().map(|source| source.path.clone()).collect()
}

/// What one folder holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub sources: Vec<SourceFile>,
    /// The other files, with those of `.cph`.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub package: Option<Package>,
    /// The solution that a settings file names.
    pub chosen: Option<PathBuf>,
}

impl Listing {
    /// Whether it has a file of that name, in any letter case.
    pub(super) fn has_file(&self, name: &str) -> bool {
        let mut files = self.files.iter();
        files.any(|path| file_name(path).eq_ignore_ascii_case(name))
    }
}

/// Each folder's listing.
pub type Tree = HashMap<PathBuf, Listing>;
