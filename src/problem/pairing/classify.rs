//! Stage 1: which folders only hold cases, and what each source in the others is.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::join::{FileGroup, has_inputs};
use super::names::{is_case_word, is_variant, plain, plain_stem};
use super::parts::{has_word, is_bare_word};
use super::programs::{Reason, Sources, is_packaging, rank};
use super::result::CaseFiles;
use crate::config::CasesPattern;
use crate::files::file_name;
use crate::language::EntryPoint;
use crate::problem::folder::{PROBLEM_FILE, is_tests};
use crate::problem::layouts::Package;
use crate::problem::leftovers::{Cause, Leftover};
use crate::problem::role::is_named_solution;
use crate::problem::tree::{Listing, SourceFile, Tree, listings_under};

/// A folder, together with the folders in it that only hold its cases.
pub struct Place<'a> {
    pub path: &'a Path,
    pub listing: &'a Listing,
    /// The index of the place above it, and those of all the places below it.
    pub parent: Option<usize>,
    pub below: Range<usize>,
    /// The package that it is, or else why one of its case folders cannot be read.
    pub package: Option<&'a Package>,
    pub sources: Sources<'a>,
    /// The programs without unused templates, the likeliest solution first.
    pub solutions: Vec<&'a SourceFile>,
    pub default: Option<Reason>,
    /// Its programs have come from the folders below it.
    pub has_lifted: bool,
    pub files: Vec<FileGroup<'a>>,
    pub cases: Vec<CaseFiles>,
    pub leftovers: Vec<Leftover>,
}

impl Place<'_> {
    pub fn has_programs(&self) -> bool {
        !self.sources.programs.is_empty()
    }

    pub fn is_declared(&self) -> bool {
        self.package.is_some() || self.listing.is_declared()
    }

    /// Whether a name or a setting picks the default, and not just the lack of other programs.
    pub fn has_clear_default(&self) -> bool {
        self.default.is_some_and(|reason| reason != Reason::None)
    }

    /// Whether the folder's name has a program's stem in it, or the other way round.
    pub fn is_named_like_program(&self) -> bool {
        let folder = plain(&file_name(self.path));
        let mut stems = self.solutions.iter().map(|it| plain_stem(&it.path));
        stems.any(|stem| is_variant(&folder, &stem) || is_variant(&stem, &folder))
    }

    pub fn join_cases(&mut self) {
        for group in &self.files {
            let (cases, leftovers) = group.join(self.path, self.package.is_some());
            self.cases.extend(cases);
            self.leftovers.extend(leftovers);
        }
    }

    pub fn rank_programs(&mut self) {
        let is_chosen = |source: &SourceFile| self.listing.chosen.as_ref() == Some(&source.path);
        self.solutions = self.sources.programs.clone();
        self.default = rank(&mut self.solutions, self.path, is_chosen);
    }
}

/// The place at `index`, and then those above it.
pub fn upwards(places: &[Place], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| places[index].parent)
}

/// The places at and below `root`, each before those below it.
pub fn places<'a>(
    tree: &'a Tree,
    root: &Path,
    pattern: Option<&'a CasesPattern>,
) -> Vec<Place<'a>> {
    let mut places = Vec::new();
    add_places(tree, root, None, &mut places);
    // The `cases` key may lead out of the root, or into a hidden folder.
    if let Some(pattern) = pattern
        && let Some(top) = places.first_mut()
    {
        let known: HashSet<_> = files_under(tree, root).collect();
        let mut files: Vec<_> = files_under(tree, &pattern.base).collect();
        files.retain(|file| !known.contains(file) && pattern.covers(file));
        top.files.push(FileGroup {
            base: &pattern.base,
            paths: files,
        });
    }
    places
}

fn add_places<'a>(tree: &'a Tree, path: &Path, parent: Option<usize>, all: &mut Vec<Place<'a>>) {
    let Some((path, listing)) = tree.get_key_value(path) else {
        return;
    };
    let mut place = Place {
        path,
        listing,
        parent,
        below: 0..0,
        package: listing.package.as_ref(),
        sources: Sources::classify(path, &listing.sources),
        solutions: Vec::new(),
        default: None,
        has_lifted: false,
        files: Vec::new(),
        cases: Vec::new(),
        leftovers: listing
            .orphans
            .iter()
            .map(|it| Leftover::new(it, Cause::NoSource))
            .collect(),
    };
    let subfolders = gather_files(tree, path, &mut place);
    let index = all.len();
    all.push(place);
    for inner in subfolders {
        add_places(tree, inner, Some(index), all);
    }
    let has_programs_below = all[index + 1..].iter().any(Place::has_programs);
    all[index].below = index + 1..all.len();
    let place = &mut all[index];
    if !place.has_programs() {
        let mut groups = place.files.iter();
        let has_cases =
            place.is_declared() || groups.any(|it| has_inputs(it.paths.iter().copied()));
        let sources = &mut place.sources;
        sources.find_unclear_programs(has_cases, has_programs_below);
    }
    place.rank_programs();
}

/// Gives `place` the files of `folder` and of its case folders. Returns the other subfolders.
fn gather_files<'a>(tree: &'a Tree, folder: &'a Path, place: &mut Place<'a>) -> Vec<&'a PathBuf> {
    let listing = &tree[folder];
    let mut beside: Vec<&PathBuf> = listing.files.iter().collect();
    let mut subfolders = Vec::new();
    for path in &listing.folders {
        let Some(inner) = tree.get(path) else {
            continue;
        };
        let is_bare_src = path.ends_with("src") && inner.sources.is_empty() && !inner.is_declared();
        if inner.is_part || is_bare_src {
            subfolders.extend(gather_files(tree, path, place));
        } else if !holds_cases(tree, path, place) {
            subfolders.push(path);
        } else {
            let mut listings = listings_under(tree, path).into_iter();
            place.package = place
                .package
                .or(listings.find_map(|it| it.package.as_ref()));
            if is_tests(path) {
                let paths = files_under(tree, path).collect();
                place.files.push(FileGroup { base: path, paths });
            } else {
                beside.extend(files_under(tree, path));
            }
        }
    }
    if listing.package.is_none() {
        place.files.push(FileGroup {
            base: folder,
            paths: beside,
        });
    }
    subfolders
}

fn files_under<'a>(tree: &'a Tree, folder: &Path) -> impl Iterator<Item = &'a PathBuf> + use<'a> {
    let listings = listings_under(tree, folder).into_iter();
    listings.flat_map(|listing| &listing.files)
}

/// Whether a folder's name alone says that it holds cases.
pub fn is_case_folder(path: &Path) -> bool {
    is_case_word(&plain(&file_name(path)))
}

/// Whether the folder at `path` only holds cases for `above`.
fn holds_cases(tree: &Tree, path: &Path, above: &Place) -> bool {
    let listing = &tree[path];
    // A folder may have such a name and yet be a problem, as after `judge new test`.
    let is_solution = |source: &SourceFile| is_named_solution(&source.path);
    let has_such_name = is_case_folder(path) || has_word(path);
    if !has_such_name || listing.has_file(PROBLEM_FILE) || listing.sources.iter().any(is_solution) {
        return false;
    }
    let listings = listings_under(tree, path);
    if !is_tests(path) && !is_bare_word(path) {
        let has_only_files = |it: &&Listing| it.sources.is_empty() && !it.is_declared();
        return listings.iter().all(has_only_files);
    }
    // Beside a solution or a case, the sources in such a folder are its generators and unit tests.
    if above.is_declared()
        || above
            .sources
            .all()
            .any(|source| !is_packaging(&source.path))
    {
        return true;
    }
    let mut sources = listings.iter().flat_map(|listing| &listing.sources);
    let has_no_program = sources.all(|source| source.entry == Some(EntryPoint::Absent));
    listing.sources.is_empty() && (has_no_program || has_inputs(&listing.files))
}
