//! Collects a folder's sources and cases, with those of its case folders and its `src`.

use std::path::{Path, PathBuf};

use super::cases::{CaseFiles, has_word, is_case_folder, match_files};
use super::listing::{Listing, SourceFile, Tree};
use crate::files::{extension, file_name, stem};
use crate::language::EntryPoint;
use crate::problem::folder::{PROBLEM_FILE, is_tests};
use crate::problem::layouts::{self, Package};
use crate::problem::role::is_named_solution;

/// Another tool's file that holds the cases of one source.
pub struct DataFile {
    /// The name or the stem of that source.
    pub owner: String,
    pub path: PathBuf,
}

/// Removes the files that hold the cases of `sources`, and returns them.
pub fn take_data(data: &mut Vec<DataFile>, sources: &[&SourceFile]) -> Vec<PathBuf> {
    let names: Vec<String> = sources
        .iter()
        .flat_map(|source| [file_name(&source.path), stem(&source.path)])
        .collect();
    let taken = data.extract_if(.., |file| names.contains(&file.owner));
    taken.map(|file| file.path).collect()
}

/// What belongs to one folder.
#[derive(Default)]
pub struct Contents<'a> {
    pub sources: Vec<&'a SourceFile>,
    pub cases: Vec<CaseFiles>,
    pub leftovers: Vec<PathBuf>,
    pub data: Vec<DataFile>,
    /// The folders in it that are paired by themselves.
    pub subfolders: Vec<&'a PathBuf>,
    /// The package that it is, or else why one of its case folders cannot be read.
    pub package: Option<Package>,
    /// A cargo-compete package's programs in `src/bin` are problems with or without cases.
    pub is_cargo_compete: bool,
}

/// Collects what belongs to `folder`, which has `listing`.
pub fn gather<'a>(tree: &'a Tree, folder: &Path, listing: &'a Listing) -> Contents<'a> {
    let is_cargo = listing.has_file("Cargo.toml");
    let mut contents = Contents {
        sources: listing.sources.iter().collect(),
        package: listing.package.clone(),
        is_cargo_compete: is_cargo && listing.folders.contains(&folder.join("testcases")),
        ..Contents::default()
    };
    let mut inner: Vec<&PathBuf> = listing.folders.iter().collect();
    if is_cargo && contents.add_cargo_sources(tree, folder, listing) {
        inner.retain(|path| !path.ends_with("src"));
    }
    let has_programs =
        !contents.sources.is_empty() || listing.has_file(PROBLEM_FILE) || listing.package.is_some();
    let mut beside: Vec<&PathBuf> = listing.files.iter().collect();
    for path in inner {
        let Some(own) = tree.get(path) else { continue };
        if !holds_cases(tree, path, own, has_programs) {
            contents.subfolders.push(path);
            continue;
        }
        let listings = listings_under(tree, path);
        if contents.package.is_none() {
            contents.package = listings.iter().find_map(|listing| listing.package.clone());
        }
        let files = listings.iter().flat_map(|listing| &listing.files);
        if is_tests(path) {
            contents.add_tests_folder(path, own, files);
        } else {
            beside.extend(files);
        }
    }
    contents.add_data_files(listing);
    if listing.package.is_none() {
        contents.add_cases(folder, beside);
    }
    contents
}

impl<'a> Contents<'a> {
    /// Adds the programs and cases in a Cargo package's `src` and `src/bin`, unless one of those
    /// is a problem by itself. Returns whether it did.
    fn add_cargo_sources(&mut self, tree: &'a Tree, folder: &Path, listing: &Listing) -> bool {
        let src_path = folder.join("src");
        let bin_path = src_path.join("bin");
        let Some(src) = child(tree, listing, &src_path) else {
            return false;
        };
        let bin = child(tree, src, &bin_path);
        let is_problem = |listing: &Listing| {
            listing.sources.len() == 1 && !match_files(folder, &listing.files).cases.is_empty()
        };
        if !self.is_cargo_compete && (is_problem(src) || bin.is_some_and(is_problem)) {
            return false;
        }
        let has_main = |source: &&SourceFile| source.entry == Some(EntryPoint::Main);
        self.sources.extend(src.sources.iter().filter(has_main));
        self.cases.extend(match_files(&src_path, &src.files).cases);
        if let Some(bin) = bin {
            self.sources.extend(&bin.sources);
            self.cases.extend(match_files(&bin_path, &bin.files).cases);
        }
        true
    }

    /// `files` are all those under `path`, at any depth.
    fn add_tests_folder(
        &mut self,
        path: &Path,
        listing: &Listing,
        files: impl Iterator<Item = &'a PathBuf>,
    ) {
        if !self.is_cargo_compete || !path.ends_with("testcases") {
            self.add_cases(path, files);
            self.add_data_files(listing);
            return;
        }
        for suite in listing.files.iter().filter(|file| extension(file) == "yml") {
            self.data.push(DataFile {
                owner: stem(suite),
                path: suite.clone(),
            });
        }
    }

    fn add_cases(&mut self, base: &Path, files: impl IntoIterator<Item = &'a PathBuf>) {
        let matched = match_files(base, files);
        self.cases.extend(matched.cases);
        self.leftovers.extend(matched.orphans);
    }

    fn add_data_files(&mut self, listing: &Listing) {
        for path in &listing.files {
            if let Some(layout) = layouts::of_file(path)
                && let Some(owner) = (layout.source_name)(path)
            {
                let path = path.clone();
                self.data.push(DataFile { owner, path });
            }
        }
    }
}

/// Whether the folder at `path` holds cases for the one above it.
fn holds_cases(tree: &Tree, path: &Path, listing: &Listing, above_has_programs: bool) -> bool {
    // A folder may have such a name and yet be a problem, as after `judge new test`.
    let is_solution = |source: &SourceFile| is_named_solution(&source.path);
    if listing.has_file(PROBLEM_FILE) || listing.sources.iter().any(is_solution) {
        return false;
    }
    if is_case_folder(path) {
        return above_has_programs || listing.sources.is_empty();
    }
    let has_no_sources = |listing: &Listing| listing.sources.is_empty();
    has_word(path)
        && listing.package.is_none()
        && listings_under(tree, path).into_iter().all(has_no_sources)
}

/// The listing of `path`, if `parent` lists it. The tree may still hold folders that are gone.
fn child<'a>(tree: &'a Tree, parent: &Listing, path: &PathBuf) -> Option<&'a Listing> {
    if parent.folders.contains(path) {
        tree.get(path)
    } else {
        None
    }
}

/// The listings of `folder` and of every folder below it.
fn listings_under<'a>(tree: &'a Tree, folder: &Path) -> Vec<&'a Listing> {
    let Some(listing) = tree.get(folder) else {
        return Vec::new();
    };
    let mut listings = vec![listing];
    for inner in &listing.folders {
        listings.extend(listings_under(tree, inner));
    }
    listings
}
