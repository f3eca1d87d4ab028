//! Lists the folders under a root, for the pairing rule. `watch` keeps one, and has it look again.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::bundled::is_unedited_bundle;
use super::discover::Found;
use super::folder::{Folder, PROBLEM_FILE};
use super::layouts::{self, atcoder_tools, cph};
use super::pairing::{Listing, Package, SourceFile, Tree, is_case_folder, is_tests, pair, role_of};
use super::untouched::{is_filled_from, templates_for};
use crate::config::{Scope, SettingsFile, Workspace};
use crate::files::{MAX_DEPTH, file_name, is_litter, leads_back, normalize, stem};
use crate::language::{EntryPoint, Languages, not_set_up, read_source};
use crate::model::ATTEMPTS;
use crate::text::{natural, shown};

/// Whether a folder can hold problems or their files. Build trees and virtual environments cannot.
pub fn is_searched(folder: &Path) -> bool {
    !is_litter(&file_name(folder))
        && !["CACHEDIR.TAG", "pyvenv.cfg"]
            .iter()
            .any(|mark| folder.join(mark).exists())
}

/// The listings of a root and of all below it.
#[derive(Default)]
pub struct Catalog {
    root: PathBuf,
    tree: Tree,
    /// Each folder that a link leads to, and the first link that did.
    links: HashMap<PathBuf, PathBuf>,
    /// The texts that a solution may start from, by language.
    templates: HashMap<String, Vec<String>>,
}

impl Catalog {
    /// Lists all of it. The ids of its problems are their paths under `root`.
    pub fn read(workspace: &Workspace, root: &Path) -> Self {
        let templates = workspace
            .settings
            .languages
            .all()
            .map(|language| {
                (
                    language.name.clone(),
                    templates_for(workspace, language, "solution"),
                )
            })
            .collect();
        let mut catalog = Self {
            root: root.to_owned(),
            templates,
            ..Self::default()
        };
        catalog.list(workspace, root, &|_| true);
        catalog
    }

    /// Looks again at `changed`, and says whether the listings differ for it.
    pub fn update(&mut self, workspace: &Workspace, changed: &BTreeSet<&Path>) -> bool {
        let nearest = |path: &&Path| match path.starts_with(&self.root) {
            true => Some(
                path.ancestors()
                    .skip(1)
                    .find(|above| self.tree.contains_key(*above) && above.is_dir())
                    .unwrap_or(&self.root)
                    .to_owned(),
            ),
            false => self.root.starts_with(path).then(|| self.root.clone()),
        };
        let mut folders: BTreeSet<PathBuf> = changed.iter().filter_map(nearest).collect();
        // What is in `data` makes a package of the folder above.
        folders.extend(Vec::from_iter(
            folders
                .iter()
                .filter(|folder| folder.ends_with("data") && **folder != self.root)
                .map(|folder| folder.with_file_name("").components().collect()),
        ));
        let is_stale = |path: &Path| path.ancestors().any(|above| changed.contains(above));
        folders.iter().fold(false, |differs, folder| {
            self.list(workspace, folder, &is_stale) | differs
        })
    }

    /// Every problem, in natural order.
    pub fn problems(&self) -> Vec<Found> {
        let mut found: Vec<Found> = pair(&self.tree, &self.root)
            .into_iter()
            .map(|pairing| Found::new(&self.root, pairing))
            .collect();
        found.sort_by(|left, right| natural(&left.id, &right.id));
        found
    }

    fn list(
        &mut self,
        workspace: &Workspace,
        path: &Path,
        is_stale: &dyn Fn(&Path) -> bool,
    ) -> bool {
        let old = self.tree.remove(path);
        let listing = match self.listing(workspace, path, old.as_ref(), is_stale) {
            Ok(listing) => listing,
            Err(_) if !path.is_dir() => return old.is_some(),
            Err(error) => Listing {
                package: Some(Package::Refused(format!("{error:#}"))),
                ..Listing::default()
            },
        };
        let mut differs = old.as_ref() != Some(&listing);
        for inner in &listing.folders {
            if is_stale(inner)
                || old
                    .as_ref()
                    .is_none_or(|old| old.folders.binary_search(inner).is_err())
            {
                differs |= self.list(workspace, inner, &|path| is_stale(path) || !is_stale(inner));
            }
        }
        self.tree.insert(path.to_owned(), listing);
        differs
    }

    fn listing(
        &mut self,
        workspace: &Workspace,
        path: &Path,
        old: Option<&Listing>,
        is_stale: &dyn Fn(&Path) -> bool,
    ) -> Result<Listing> {
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        ensure!(
            inside.iter().count() <= MAX_DEPTH,
            "folders are nested more than {MAX_DEPTH} deep under {}; move the problem up",
            shown(&self.root)
        );
        let folder = Folder::read(path)?;
        let mut languages = workspace.settings.languages.clone();
        // Its mistakes are told when the problem is loaded.
        let own = folder
            .file(PROBLEM_FILE)
            .and_then(|file| SettingsFile::read(file, Scope::Problem, &mut languages).ok());
        let chosen = own.and_then(|own| own.solution).or_else(|| {
            Some(atcoder_tools::Metadata::read(folder.file("metadata.json")?)?.code_filename)
        });
        let mut listing = Listing {
            package: layouts::package(&folder),
            chosen: chosen.map(|name| normalize(&path.join(name))),
            ..Listing::default()
        };
        listing.files.extend(
            folder
                .has_cph
                .then(|| cph::files(path))
                .into_iter()
                .flatten(),
        );
        let mut checkers: Vec<String> = listing
            .files
            .iter()
            .filter_map(|file| cph::checker_name(file))
            .collect();
        // A Polygon package's own copy of its checker lies where a solution would.
        checkers.extend((listing.package == Some(Package::Polygon)).then(|| "check".to_owned()));

        let has_same_languages = !is_stale(&path.join(PROBLEM_FILE));
        let known: HashMap<&PathBuf, &SourceFile> = old
            .iter()
            .filter(|_| has_same_languages)
            .flat_map(|old| &old.sources)
            .map(|source| (&source.path, source))
            .collect();
        for file in folder.files {
            let is_source = (languages.of(&file).is_some() || not_set_up(&file).is_some())
                && !checkers
                    .iter()
                    .any(|name| *name == file_name(&file) || *name == stem(&file));
            match known.get(&file).filter(|_| is_source && !is_stale(&file)) {
                Some(source) => listing.sources.push((*source).clone()),
                None if is_source && file.is_file() => {
                    listing.sources.push(self.facts(file, &languages))
                }
                None => listing.files.push(file),
            }
        }
        // A bundle is a copy of a solution. Only where it stands for that is it one itself.
        let has_original = listing.sources.iter().any(|source| {
            !source.is_bundle
                && source.entry != Some(EntryPoint::Absent)
                && role_of(&source.path).is_none()
        });
        listing.sources.retain(|source| {
            !source.is_bundle || !has_original || listing.chosen.as_ref() == Some(&source.path)
        });
        let has_programs = !listing.sources.is_empty()
            || listing
                .files
                .iter()
                .any(|file| file.ends_with("Cargo.toml") || file.ends_with(PROBLEM_FILE));
        let holds_cases = inside.ancestors().any(is_case_folder);
        for inner in folder.folders {
            let is_wanted = if listing.package.is_some() {
                is_tests(&inner)
            } else {
                inner != workspace.templates() && !(inner.ends_with(ATTEMPTS) && has_programs)
            };
            if is_wanted && is_searched(&inner) && self.may_follow(&inner, holds_cases) {
                listing.folders.push(inner);
            }
        }
        Ok(listing)
    }

    fn facts(&self, path: PathBuf, languages: &Languages) -> SourceFile {
        let (language, text) = (languages.of(&path), read_source(&path));
        let mut templates = language
            .and_then(|language| self.templates.get(&language.name))
            .into_iter()
            .flatten();
        SourceFile {
            entry: language.map(|language| language.entry_point(&text)),
            yields: language.is_none_or(|language| language.yields),
            is_bundle: is_unedited_bundle(text.as_bytes()).is_some(),
            is_template: text.trim().is_empty()
                || templates.any(|template| is_filled_from(&text, template)),
            path,
        }
    }

    /// A link is followed unless it leads back up, or to problems that another link has led to.
    fn may_follow(&mut self, path: &Path, holds_cases: bool) -> bool {
        let mut is_first = |target: PathBuf| {
            let first = self.links.entry(target).or_insert_with(|| path.to_owned());
            first == path || !first.is_symlink()
        };
        !path.is_symlink()
            || (!leads_back(path)
                && (holds_cases
                    || is_case_folder(path)
                    || path.canonicalize().is_ok_and(&mut is_first)))
    }
}
