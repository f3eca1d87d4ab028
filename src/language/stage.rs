//! Copies of sources: for a program that runs from its source, so that it cannot find the user's
//! files from its own path; and for a source that a compiler would refuse as it was saved.
//!
//! The copies keep their absolute paths under the build's `source` folder, so relative includes
//! still meet.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::definition::Language;
use super::entry::EntryPoint;
use super::family::Unit;
use super::source_file::{SOURCE_LIMIT, read_source};
use crate::files::{Fingerprint, extension, file_name, resolve, stem};
use crate::model::Source;
use crate::text::{decode, fill_constants, has_mark, read_limited, replace_bytes};

/// Where a build's sources are, as the compiler and the runtime see them.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Set if the sources were copied.
    folder: Option<PathBuf>,
    pub main: PathBuf,
    pub class: String,
    /// The other sources that the compiler is told of.
    pub linked: Vec<PathBuf>,
}

fn under(folder: &Path, path: &Path) -> PathBuf {
    folder.join(path.strip_prefix("/").unwrap_or(path))
}

/// The text to compile, if it is not the file's own.
fn rewritten(path: &Path, unit: Unit) -> Option<Vec<u8>> {
    let bytes = read_limited(path, SOURCE_LIMIT)
        .ok()
        .filter(|_| !unit.is_data(path))?;
    let decoded = has_mark(&bytes).then(|| decode(&bytes).into_bytes());
    Some(fill_constants(
        decoded.as_ref().unwrap_or(&bytes),
        &unit.source.constants,
    ))
    .filter(|text| *text != bytes)
}

/// Whether a package's source is the one to start from.
fn is_driver(language: &Language, path: &Path) -> bool {
    match language.entry_point(&read_source(path)) {
        EntryPoint::Script(_) => ["__main__", "main", "grader"].contains(&stem(path).as_str()),
        entry => entry == EntryPoint::Main,
    }
}

impl Stage {
    /// Describes the build in `entry`, by what `prepare` left there.
    pub fn of(unit: Unit, entry: &Path) -> Self {
        let folder = Some(entry.join("source")).filter(|folder| folder.is_dir());
        let mut stage = Self {
            folder,
            main: PathBuf::new(),
            class: String::new(),
            linked: Vec::new(),
        };
        stage.main = stage.copy_of(&unit.source.path);
        if let Some((stem, class)) = unit.recipe.family().main_class(&stage.main) {
            stage
                .main
                .set_file_name(format!("{stem}.{}", extension(&stage.main)));
            stage.class = class;
        }
        let (source, language) = (unit.source, &unit.recipe.language);
        let included = source
            .included
            .iter()
            .map(|(_, name)| stage.copy_of(&source.home().join(name)))
            .filter(|path| language.owns(path));
        let included: Vec<PathBuf> = included.filter(|path| *path != stage.main).collect();
        let driver = included
            .iter()
            .find(|path| is_driver(language, path))
            .cloned();
        if language.links_sources {
            stage.linked = source
                .companions
                .iter()
                .map(|path| stage.copy_of(path))
                .filter(|path| !included.contains(path))
                .collect();
            stage.linked.extend(included);
            stage.class = driver
                .and_then(|driver| unit.recipe.family().main_class(&driver))
                .map_or(stage.class, |(_, class)| class);
        } else if let Some(driver) = driver {
            stage.main = driver;
        }
        stage
    }

    /// Copies `files` into `entry`, if any of them needs it.
    pub fn prepare(unit: Unit, files: &Fingerprint, entry: &Path) -> Result<Self> {
        let Unit { source, recipe, .. } = unit;
        let files = files.paths().filter(|path| path.is_file());
        let copies: Vec<_> = files.map(|path| (path, rewritten(path, unit))).collect();
        let is_renamed = recipe.family().main_class(&source.path).is_some();
        let runs_source = recipe
            .language
            .run
            .iter()
            .any(|word| word.contains("{source}"));
        if !is_renamed
            && !runs_source
            && source.included.is_empty()
            && copies.iter().all(|copy| copy.1.is_none())
        {
            return Ok(Self::of(unit, entry));
        }
        let folder = entry.join("source");
        for (path, text) in copies {
            let target = under(&folder, path);
            fs::create_dir_all(target.parent().unwrap_or(&folder))?;
            match text {
                Some(text) => fs::write(target, text)?,
                None => drop(fs::copy(path, target)?),
            }
        }

        let copy = under(&folder, &source.path);
        // The file that the language wants for it; or the module that a driver imports.
        let stem = recipe
            .family()
            .main_class(&copy)
            .map(|(stem, _)| stem)
            .or((!source.included.is_empty()).then(|| "solution".to_owned()));
        if let Some(other) = stem
            .map(|stem| copy.with_file_name(format!("{stem}.{}", extension(&copy))))
            .filter(|other| *other != copy)
        {
            fs::copy(&copy, other)?;
        }
        for (path, name) in &source.included {
            let target = under(&folder, &source.home().join(name));
            fs::create_dir_all(target.parent().unwrap_or(&folder))?;
            fs::write(target, fs::read(under(&folder, &resolve(path)))?)?;
        }
        Ok(Self::of(unit, entry))
    }

    /// Whether the sources were copied.
    pub fn is_copy(&self) -> bool {
        self.folder.is_some()
    }

    /// Where the build sees `path`.
    pub fn copy_of(&self, path: &Path) -> PathBuf {
        self.folder
            .as_ref()
            .map_or(path.to_owned(), |folder| under(folder, path))
    }

    /// Rewrites a compiler's or a runtime's message to name the user's own files.
    pub fn restore_names(&self, message: &[u8], source: &Source, root: &Path) -> Vec<u8> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut changes = vec![(
            format!("({}:", file_name(&self.main)),
            format!("({}:", file_name(&source.path)),
        )];
        if let Some(folder) = &self.folder {
            changes.push((text(&self.main), text(&source.path)));
            changes.push((text(folder), String::new()));
        }
        if root.parent().is_some() {
            changes.push((text(&root.join("")), String::new()));
        }
        changes
            .iter()
            .fold(message.to_vec(), |message, (from, to)| {
                replace_bytes(&message, from, to)
            })
    }
}
