//! Which of the user's headers each `#include` finds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::files::resolve;
use crate::language::c::includes::{Include, folders_with_headers, includes};
use crate::language::source_file::is_system;

/// Where the compiler looks for the user's headers.
#[derive(Default)]
pub struct SearchPath {
    /// The source's folder.
    pub home: PathBuf,
    /// The folders for names in quotes.
    pub quoted: Vec<PathBuf>,
    /// The folders for all names.
    pub angled: Vec<PathBuf>,
}

/// How an include finds its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// By a path, usually from the folder of the file that includes it.
    Path,
    /// In a folder that the flags name.
    SearchPath,
    /// In a folder above the source, unless the system has a header of that name.
    Above,
}

/// One of the user's headers, as an include finds it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Header {
    pub path: PathBuf,
    pub place: Place,
    /// The folders above the source that have a header of its name.
    pub folders: BTreeSet<PathBuf>,
}

impl SearchPath {
    /// `None` for a header of the system, or a missing one. `file` has the include.
    pub fn find(&self, include: &Include, file: &Path) -> Option<Header> {
        let first_in = |folders: &[PathBuf], place| {
            let mut paths = folders.iter().map(|folder| folder.join(&include.name));
            Some(Header {
                path: resolve(&paths.find(|path| path.is_file())?),
                place,
                folders: BTreeSet::new(),
            })
        };
        let mut header = None;
        if include.is_quoted || include.name.starts_with('/') {
            let folders = [&[file.with_file_name("")], &self.quoted[..]].concat();
            header = first_in(&folders, Place::Path);
        }
        let header = header.or_else(|| first_in(&self.angled, Place::SearchPath));
        let header = header.or_else(|| {
            let folders = folders_with_headers([include], &self.home);
            let nearest = first_in(&[folders.last()?.clone()], Place::Above)?;
            Some(Header { folders, ..nearest })
        })?;
        if header.place != Place::Path && is_system(&header.path) {
            return None;
        }
        Some(header)
    }
}

/// The user's files of one build, and the headers that each includes.
pub struct Headers<'a> {
    pub search_path: SearchPath,
    /// Without their comments.
    pub texts: &'a BTreeMap<PathBuf, String>,
    included: BTreeMap<&'a Path, Vec<Header>>,
}

impl<'a> Headers<'a> {
    pub fn new(search_path: SearchPath, texts: &'a BTreeMap<PathBuf, String>) -> Self {
        let mut included = BTreeMap::new();
        for (path, text) in texts {
            let named = includes(text);
            let found = named.iter().filter_map(|one| search_path.find(one, path));
            included.insert(path.as_path(), found.collect());
        }
        Self {
            search_path,
            texts,
            included,
        }
    }

    /// `header`, and all those that it leads to.
    pub fn reached_from(&self, header: &Header) -> BTreeSet<Header> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![header];
        while let Some(header) = waiting.pop() {
            if reached.insert(header.clone()) {
                waiting.extend(
                    self.included
                        .get(header.path.as_path())
                        .into_iter()
                        .flatten(),
                );
            }
        }
        reached
    }
}
