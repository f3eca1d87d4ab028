//! Clean copies of sources that a compiler would refuse as they were saved.
//!
//! The copies keep their absolute paths under the build's `source` folder, so relative includes
//! still meet.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::includes::SOURCE_LIMIT;
use super::java;
use crate::config::Family;
use crate::files::{extension, file_name, stem};
use crate::problem::Source;
use crate::text::{decode, has_mark, read_limited};

/// Where a build's sources are, as the compiler and the runtime see them.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Set if the sources were copied.
    folder: Option<PathBuf>,
    pub main: PathBuf,
    pub class: String,
}

fn under(folder: &Path, path: &Path) -> PathBuf {
    folder.join(path.strip_prefix("/").unwrap_or(path))
}

/// The text to compile, if it is not the file's own.
fn cleaned(path: &Path, source: &Source, family: Family) -> Option<Vec<u8>> {
    let is_data = family == Family::Rust && extension(path) != "rs";
    let bytes = read_limited(path, SOURCE_LIMIT).ok().filter(|_| !is_data)?;
    let plain = match has_mark(&bytes) {
        true => decode(&bytes).into_bytes(),
        false => bytes.clone(),
    };
    let filled = source.constants.iter().fold(plain, |text, (name, value)| {
        replace_bytes(&text, &format!("{{{{{name}}}}}"), value)
    });
    (filled != bytes).then_some(filled)
}

fn replace_bytes(text: &[u8], from: &str, to: &str) -> Vec<u8> {
    let (mut changed, mut start) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(text, from) {
        changed.extend([&text[start..at], to.as_bytes()].concat());
        start = at + from.len();
    }
    [&changed, &text[start..]].concat()
}

impl Stage {
    /// Describes the build in `entry`, by what `prepare` left there.
    pub fn of(source: &Source, family: Family, entry: &Path) -> Self {
        let folder = Some(entry.join("source")).filter(|folder| folder.is_dir());
        let mut main = folder
            .as_ref()
            .map_or(source.path.clone(), |folder| under(folder, &source.path));
        let mut class = String::new();
        if family == Family::Java {
            let text = decode(&read_limited(&main, SOURCE_LIMIT).unwrap_or_default());
            let classes = java::classes(&text);
            let name = classes.public.unwrap_or_else(|| stem(&source.path));
            main.set_file_name(format!("{name}.java"));
            class = classes.main.unwrap_or(name);
        }
        Self {
            folder,
            main,
            class,
        }
    }

    /// Copies `files` into `entry`, if any of them needs it.
    pub fn prepare<'a>(
        source: &Source,
        family: Family,
        files: impl Iterator<Item = &'a Path>,
        entry: &Path,
    ) -> Result<Self> {
        let files = files.filter(|path| path.is_file());
        let copies: Vec<_> = files
            .map(|path| (path, cleaned(path, source, family)))
            .collect();
        if family != Family::Java
            && !source.path.is_dir()
            && copies.iter().all(|copy| copy.1.is_none())
        {
            return Ok(Self::of(source, family, entry));
        }
        let folder = entry.join("source");
        for (path, text) in copies {
            let target = under(&folder, path);
            fs::create_dir_all(target.parent().unwrap_or(&folder))?;
            match text {
                Some(text) => fs::write(target, text)?,
                None => fs::write(target, fs::read(path)?)?,
            }
        }
        let stage = Self::of(source, family, entry);
        let copy = under(&folder, &source.path);
        if stage.main != copy {
            fs::write(&stage.main, fs::read(copy)?)?;
        }
        Ok(stage)
    }

    pub fn is_copy(&self) -> bool {
        self.folder.is_some()
    }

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
