//! The pairing rule's input: what each folder holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::folder::PROBLEM_FILE;
use super::layouts::Package;
use crate::files::file_name;
use crate::language::EntryPoint;

/// A source, and the few facts about it that the rule needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceFile {
    pub path: PathBuf,
    /// `None` if its language is not set up.
    pub entry: Option<EntryPoint>,
    /// A source in another language is preferred as the default solution.
    pub yields: bool,
    /// It is empty, or unchanged since it was made from a template.
    pub is_template: bool,
    pub is_bundle: bool,
    /// It is named `nextpass`, and its problem has several passes.
    pub is_nextpass: bool,
    /// Its package makes a program of it, under its own name.
    pub is_binary: bool,
    /// Another tool has made it a problem.
    pub is_stated: bool,
    /// That tool names this very file, and not only its stem.
    pub is_stated_by_name: bool,
    /// That tool's files, which hold its cases.
    pub data: Vec<PathBuf>,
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
    /// Its settings files, ours and other tools'.
    pub settings: Vec<PathBuf>,
    /// The solution that a settings file names.
    pub chosen: Option<PathBuf>,
    /// Its sources have moved to its package's folder, where its cases count too.
    pub is_part: bool,
    /// Another tool's files, for sources that are not there.
    pub orphans: Vec<PathBuf>,
    /// A tool keeps cases in the folder itself. At the root, ids then start with its name.
    pub has_data_beside: bool,
}

impl Listing {
    /// Whether it has a file of that name, in any letter case.
    pub fn has_file(&self, name: &str) -> bool {
        let mut files = self.files.iter();
        files.any(|path| file_name(path).eq_ignore_ascii_case(name))
    }

    /// Whether it is a package, or has a `problem.toml`.
    pub fn is_declared(&self) -> bool {
        let is_ours = |path: &PathBuf| file_name(path).eq_ignore_ascii_case(PROBLEM_FILE);
        self.package.is_some() || self.settings.iter().any(is_ours)
    }
}

/// Each folder's listing. It may still hold folders that are gone, but no listing leads to them.
pub type Tree = HashMap<PathBuf, Listing>;

/// The listings of `folder` and of every folder below it.
pub fn listings_under<'a>(tree: &'a Tree, folder: &Path) -> Vec<&'a Listing> {
    let Some(listing) = tree.get(folder) else {
        return Vec::new();
    };
    let mut listings = vec![listing];
    for inner in &listing.folders {
        listings.extend(listings_under(tree, inner));
    }
    listings
}
