//! Turns other tools' files into facts about sources, so that the pairing rule knows no tool.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::is_tests;
use super::layouts::competitest::InputName;
use super::layouts::{self, cph};
use super::pairing::has_inputs;
use super::tree::{Listing, Tree, listings_under};
use crate::files::{extension, file_name, stem};
use crate::language::EntryPoint;

/// `tree`, with those facts added.
pub fn with_tool_files(tree: &Tree) -> Tree {
    let mut tree = tree.clone();
    let mut folders: Vec<PathBuf> = tree.keys().cloned().collect();
    // A package must take its sources before their own folder is looked at.
    folders.sort_by_key(|folder| folder.as_os_str().len());
    for folder in folders {
        let Some(mut listing) = tree.remove(&folder) else {
            continue;
        };
        if listing.has_file("Cargo.toml") {
            read_cargo_package(&mut tree, &folder, &mut listing);
        }
        read_data_files(&tree, &folder, &mut listing);
        read_competitest_inputs(&tree, &folder, &mut listing);
        tree.insert(folder, listing);
    }
    tree
}

/// Moves the programs of `src` and `src/bin` to the package, unless one is a problem by itself.
fn read_cargo_package(tree: &mut Tree, folder: &Path, package: &mut Listing) {
    let src = folder.join("src");
    let bin = src.join("bin");
    if !package.folders.contains(&src) {
        return;
    }
    let mut parts = vec![&src];
    if tree.get(&src).is_some_and(|src| src.folders.contains(&bin)) {
        parts.push(&bin);
    }
    let suites = take_suites(tree, folder, package);
    let is_problem = |part: &Listing| part.sources.len() == 1 && has_inputs(&part.files);
    let mut listings = parts.iter().filter_map(|path| tree.get(*path));
    if suites.is_none() && listings.any(is_problem) {
        return;
    }
    for path in parts {
        let Some(part) = tree.get_mut(path) else {
            continue;
        };
        part.is_part = true;
        for mut source in std::mem::take(&mut part.sources) {
            source.is_binary = *path == bin;
            if source.is_binary
                && let Some(suites) = &suites
            {
                source.is_stated = true;
                let suite = suites.get(&stem(&source.path));
                source.data.extend(suite.cloned());
            }
            if source.is_binary || source.entry == Some(EntryPoint::Main) {
                package.sources.push(source);
            }
        }
    }
    let mut unused = suites.unwrap_or_default();
    for suite in package.sources.iter().flat_map(|source| &source.data) {
        unused.remove(&stem(suite));
    }
    package.orphans.extend(unused.into_values());
}

/// cargo-compete's `testcases/*.yml`, by their stems. They describe all else in that folder.
fn take_suites(
    tree: &Tree,
    folder: &Path,
    package: &mut Listing,
) -> Option<HashMap<String, PathBuf>> {
    let testcases = folder.join("testcases");
    let index = package.folders.iter().position(|it| *it == testcases)?;
    let files = &tree.get(&package.folders.remove(index))?.files;
    let suites = files.iter().filter(|file| extension(file) == "yml");
    Some(suites.map(|file| (stem(file), file.clone())).collect())
}

/// Gives each source the files that hold all its cases. They are beside it, or in `tests`.
fn read_data_files(tree: &Tree, folder: &Path, listing: &mut Listing) {
    if is_tests(folder) && listing.sources.is_empty() {
        return;
    }
    let tests = listing.folders.iter().filter(|path| is_tests(path));
    let inner = tests.filter_map(|path| tree.get(path));
    let mut data: HashMap<String, Vec<&PathBuf>> = HashMap::new();
    for path in inner.flat_map(|inner| &inner.files).chain(&listing.files) {
        if let Some(owner) = layouts::of_file(path).and_then(|it| (it.source_name)(path)) {
            data.entry(owner).or_default().push(path);
            listing.has_data_beside |= cph::is_file(path);
        }
    }
    if data.is_empty() {
        return;
    }
    let mut used = HashSet::new();
    for source in &mut listing.sources {
        let by_name = data.get(&file_name(&source.path));
        let by_stem = data.get(&stem(&source.path));
        source.is_stated_by_name = by_name.is_some();
        for path in by_name.into_iter().chain(by_stem).flatten() {
            source.is_stated = true;
            source.data.push((*path).clone());
            used.insert(*path);
        }
    }
    let unused = data.values().flatten().filter(|path| !used.contains(*path));
    listing.orphans.extend(unused.map(|path| (*path).clone()));
}

/// Files such as `A_input0.txt` are paired as any others are, but also make `A.cpp` a problem.
fn read_competitest_inputs(tree: &Tree, folder: &Path, listing: &mut Listing) {
    if listing.sources.is_empty() {
        return;
    }
    let tests = listing.folders.iter().filter(|path| is_tests(path));
    let inner = tests.flat_map(|path| listings_under(tree, path));
    let mut inputs = HashMap::new();
    for path in inner.flat_map(|inner| &inner.files).chain(&listing.files) {
        inputs.extend(InputName::of(path).map(|name| (name.owner, path)));
    }
    for source in &mut listing.sources {
        if let Some(input) = inputs.get(&stem(&source.path)) {
            source.is_stated = true;
            listing.has_data_beside |= input.parent() == Some(folder);
        }
    }
}
