//! Languages of which nothing is known but their row.

use std::path::{Path, PathBuf};

use super::definition::Language;
use super::family::{Family, Unit};
use super::inputs::{files_named, modules_named};
use crate::text::words;

/// The family of a language that names none.
pub struct Generic;

impl Family for Generic {
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
        let folder = path.parent().unwrap_or(path);
        let with_strings = unit.recipe.language.syntax().without_comments(text);
        let names = words(&with_strings).collect();
        // A path counts even in a comment, as in `//go:embed data.txt`.
        [
            files_named(unit, folder, text),
            modules_named(unit, folder, &names),
            modules_named(unit, unit.source.home(), &names),
        ]
        .concat()
    }

    fn is_data(&self, language: &Language, path: &Path) -> bool {
        !language.owns(path)
    }
}
