//! Lists the folders under a root, for the pairing rule. `watch` keeps a catalog and updates it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::bundled::is_unedited_bundle;
use super::copies::Texts;
use super::folder::{Folder, PROBLEM_FILE, is_tests};
use super::found::Found;
use super::layouts::{self, Package, atcoder_tools, cph};
use super::pairing::{is_case_folder, pair};
use super::role::{HelperName, Role};
use super::tool_files::with_tool_files;
use super::tree::{Listing, SourceFile, Tree};
use super::untouched::{is_filled_from, templates_for};
use crate::config::{CasesPattern, Scope, SettingsFile, Workspace};
use crate::files::{MAX_DEPTH, file_name, is_litter, leads_back, normalize, stem};
use crate::language::{EntryPoint, Languages, not_set_up, read_source};
use crate::model::ATTEMPTS;
use crate::text::{natural, shown};

/// Whether a folder can hold problems or their files. Build trees and virtual environments cannot.
pub fn is_searched(folder: &Path) -> bool {
    !is_litter(&file_name(folder))
        && !folder.join("CACHEDIR.TAG").exists()
        && !folder.join("pyvenv.cfg").exists()
}

/// The listings of a root and of every folder below it.
#[derive(Default)]
pub struct Catalog {
    root: PathBuf,
    tree: Tree,
    pattern: Option<CasesPattern>,
    texts: Texts,
    /// Each folder that a link leads to, and the first link that did.
    links: HashMap<PathBuf, PathBuf>,
    /// The texts that a solution may start from, by language.
    templates: HashMap<String, Vec<String>>,
}

/// Paths that have changed. Everything in a changed folder counts as changed too.
type Changes<'a> = BTreeSet<&'a Path>;

fn has_changed(path: &Path, changes: &Changes) -> bool {
    path.ancestors().any(|above| changes.contains(above))
}

impl Catalog {
    /// Lists every folder. The ids of its problems are their paths under `root`.
    pub fn read(workspace: &Workspace, root: &Path) -> Self {
        let mut catalog = Self {
            root: root.to_owned(),
            pattern: workspace.cases.clone(),
            ..Self::default()
        };
        for language in workspace.settings.languages.all() {
            let templates = templates_for(workspace, language, "solution");
            catalog.templates.insert(language.name.clone(), templates);
        }
        for top in catalog.tops() {
            if !catalog.tree.contains_key(&top) {
                catalog.list(workspace, &top, &Changes::from([top.as_path()]));
            }
        }
        catalog
    }

    /// Lists the folders around `changes` again. Returns whether the problems may differ.
    pub fn update(&mut self, workspace: &Workspace, changes: &BTreeSet<&Path>) -> bool {
        let mut folders = BTreeSet::new();
        for folder in changes.iter().flat_map(|path| self.listed_parents(path)) {
            // What is in `data` decides whether the folder above is a package.
            if folder.ends_with("data") && folder != self.root {
                folders.extend(folder.parent().map(Path::to_owned));
            }
            folders.insert(folder);
        }
        let has_copy = |catalog: &Self| changes.iter().any(|path| catalog.texts.is_common(path));
        let mut differs = has_copy(self);
        for folder in &folders {
            differs |= self.list(workspace, folder, changes);
        }
        differs || has_copy(self)
    }

    /// Every problem, in natural order.
    pub fn problems(&self) -> Vec<Found> {
        let tree = with_tool_files(&self.tree);
        let mut pairings = pair(&tree, &self.root, self.pattern.as_ref());
        self.texts.mark_copies(&mut pairings);
        let named = |pairing| Found::new(&self.root, pairing);
        let mut found: Vec<Found> = pairings.into_iter().map(named).collect();
        found.sort_by(|left, right| natural(&left.id, &right.id));
        found
    }

    /// The root, and the folder that the `cases` key starts from.
    fn tops(&self) -> Vec<PathBuf> {
        let base = self.pattern.iter().map(|pattern| pattern.base.clone());
        [self.root.clone()].into_iter().chain(base).collect()
    }

    /// For each top that `path` has to do with: the nearest folder above `path` that is listed and
    /// still exists, or else that top.
    fn listed_parents(&self, path: &Path) -> Vec<PathBuf> {
        let mut parents = self.tops();
        parents.retain(|top| path.starts_with(top) || top.starts_with(path));
        for top in &mut parents {
            let mut above = path
                .ancestors()
                .skip(1)
                .take_while(|it| it.starts_with(&top));
            if let Some(listed) = above.find(|it| self.tree.contains_key(*it) && it.is_dir()) {
                *top = listed.to_owned();
            }
        }
        parents
    }

    /// Lists `path`, and its new or changed folders. Returns whether any listing differs.
    fn list(&mut self, workspace: &Workspace, path: &Path, changes: &Changes) -> bool {
        let old = self.tree.remove(path);
        let unchanged = unchanged_sources(path, old.as_ref(), changes);
        let listing = match self.read_listing(workspace, path, &unchanged) {
            Ok(listing) => listing,
            Err(_) if !path.is_dir() => return old.is_some(),
            Err(error) => Listing {
                package: Some(Package::Refused(format!("{error:#}"))),
                ..Listing::default()
            },
        };
        let mut differs = old.as_ref() != Some(&listing);
        let old_folders = old.map(|old| old.folders).unwrap_or_default();
        for inner in &listing.folders {
            if has_changed(inner, changes) || old_folders.binary_search(inner).is_err() {
                differs |= self.list(workspace, inner, &Changes::from([inner.as_path()]));
            }
        }
        self.tree.insert(path.to_owned(), listing);
        differs
    }

    fn read_listing(
        &mut self,
        workspace: &Workspace,
        path: &Path,
        unchanged: &HashMap<&PathBuf, &SourceFile>,
    ) -> Result<Listing> {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        ensure!(
            relative.iter().count() <= MAX_DEPTH,
            "folders are nested more than {MAX_DEPTH} deep under {}; move the problem up",
            shown(&self.root)
        );
        let folder = Folder::read(path)?;
        let mut languages = workspace.settings.languages.clone();
        let mut listing = Listing {
            chosen: chosen_solution(&folder, &mut languages),
            package: layouts::package(&folder),
            settings: settings_files(&folder),
            ..Listing::default()
        };
        if folder.has_cph {
            listing.files = cph::files(path);
        }
        let checkers = checker_names(&listing);
        for file in folder.files {
            if !is_source(&file, &languages, &checkers) {
                listing.files.push(file);
            } else if let Some(&source) = unchanged.get(&file) {
                listing.sources.push(source.clone());
            } else if file.is_file() {
                listing.sources.push(self.inspect(file, &languages));
            } else {
                listing.files.push(file);
            }
        }
        listing.files.sort();
        for source in &mut listing.sources {
            source.is_nextpass = is_nextpass(&source.path, &listing.files, &languages);
        }
        drop_bundles(&mut listing);
        let holds_cases = relative.ancestors().any(is_case_folder);
        for inner in folder.folders {
            if is_wanted(&inner, &listing, workspace) && self.may_follow(&inner, holds_cases) {
                listing.folders.push(inner);
            }
        }
        Ok(listing)
    }

    /// Reads a source for what the pairing rule needs to know.
    fn inspect(&mut self, path: PathBuf, languages: &Languages) -> SourceFile {
        let language = languages.of(&path);
        let text = read_source(&path);
        self.texts.record(&path, &text);
        let templates = language.and_then(|language| self.templates.get(&language.name));
        let mut templates = templates.into_iter().flatten();
        SourceFile {
            entry: language.map(|language| language.entry_point_at(&path, &text)),
            yields: language.is_none_or(|language| language.yields),
            is_bundle: is_unedited_bundle(text.as_bytes()).is_some(),
            is_template: text.trim().is_empty()
                || templates.any(|template| is_filled_from(&text, template)),
            path,
            ..SourceFile::default()
        }
    }

    /// A link is followed unless it leads back up, or to problems that another link has led to.
    fn may_follow(&mut self, path: &Path, holds_cases: bool) -> bool {
        if !path.is_symlink() {
            return true;
        }
        if leads_back(path) {
            return false;
        }
        if holds_cases || is_case_folder(path) {
            return true;
        }
        let Ok(target) = path.canonicalize() else {
            return false;
        };
        let first = self.links.entry(target).or_insert_with(|| path.to_owned());
        first == path || !first.is_symlink()
    }
}

/// The sources of a folder's old listing that need not be read again.
fn unchanged_sources<'a>(
    folder: &Path,
    old: Option<&'a Listing>,
    changes: &Changes,
) -> HashMap<&'a PathBuf, &'a SourceFile> {
    // The settings file can change the languages, and so what any source means.
    if has_changed(&folder.join(PROBLEM_FILE), changes) {
        return HashMap::new();
    }
    old.iter()
        .flat_map(|old| &old.sources)
        .filter(|source| !has_changed(&source.path, changes))
        .map(|source| (&source.path, source))
        .collect()
}

fn settings_files(folder: &Folder) -> Vec<PathBuf> {
    let files = [atcoder_tools::FILE, PROBLEM_FILE].map(|name| folder.file(name));
    files.into_iter().flatten().cloned().collect()
}

/// The solution that the folder's settings name. Also applies their changes to `languages`.
fn chosen_solution(folder: &Folder, languages: &mut Languages) -> Option<PathBuf> {
    // An error in the file is reported when the problem is loaded.
    let settings = folder
        .file(PROBLEM_FILE)
        .and_then(|file| SettingsFile::read(file, Scope::Problem, languages).ok());
    let name = match settings.and_then(|settings| settings.solution) {
        Some(name) => name,
        None => atcoder_tools::Metadata::read(folder.file(atcoder_tools::FILE)?)?.code_filename,
    };
    Some(normalize(&folder.path.join(name)))
}

/// Whether `source` is named `nextpass`, and a settings file among `files` gives it a use.
fn is_nextpass(source: &Path, files: &[PathBuf], languages: &Languages) -> bool {
    let Some(HelperName {
        role: Role::Nextpass,
        owner,
    }) = HelperName::of(source)
    else {
        return false;
    };
    let applies = |path: &&PathBuf| {
        let name = file_name(path).to_lowercase();
        match name.strip_suffix(&format!(".{PROBLEM_FILE}")) {
            Some(stem) => owner.as_ref().is_none_or(|it| it.to_lowercase() == stem),
            None => name == PROBLEM_FILE,
        }
    };
    files.iter().filter(applies).any(|path| {
        let settings = SettingsFile::read(path, Scope::Problem, &mut languages.clone());
        settings.is_ok_and(|settings| settings.passes > Some(1))
    })
}

/// The names or stems of other tools' checkers, which would otherwise be taken for solutions.
fn checker_names(listing: &Listing) -> Vec<String> {
    let cph_files = listing.files.iter();
    let mut names: Vec<String> = cph_files
        .filter_map(|file| cph::checker_name(file))
        .collect();
    if let Some(Package::Known(layout)) = listing.package {
        names.extend(layout.checker_stem.map(str::to_owned));
    }
    names
}

fn is_source(file: &Path, languages: &Languages, checkers: &[String]) -> bool {
    let names_file = |name: &String| *name == file_name(file) || *name == stem(file);
    (languages.of(file).is_some() || not_set_up(file).is_some()) && !checkers.iter().any(names_file)
}

/// A bundle is a copy of a solution. It counts only if it is chosen, or the original is not there.
fn drop_bundles(listing: &mut Listing) {
    let has_original = listing.sources.iter().any(|source| {
        !source.is_bundle
            && source.entry != Some(EntryPoint::Absent)
            && HelperName::of(&source.path).is_none()
    });
    if has_original {
        let chosen = listing.chosen.as_ref();
        let is_kept = |source: &SourceFile| !source.is_bundle || chosen == Some(&source.path);
        listing.sources.retain(is_kept);
    }
}

/// Whether `inner`, a folder in the one that has `listing`, is listed too.
fn is_wanted(inner: &Path, listing: &Listing, workspace: &Workspace) -> bool {
    if listing.package.is_some() {
        return is_tests(inner) && is_searched(inner);
    }
    let marks_problem =
        |file: &PathBuf| file.ends_with("Cargo.toml") || file.ends_with(PROBLEM_FILE);
    let holds_attempts = inner.ends_with(ATTEMPTS)
        && (!listing.sources.is_empty() || listing.files.iter().any(marks_problem));
    !holds_attempts && inner != workspace.templates() && is_searched(inner)
}
