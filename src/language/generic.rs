//! Languages of which nothing is known but their row.

use std::path::{Path, PathBuf};

use super::family::{Family, Unit};
use crate::files::walk;

/// The family of a language that names none.
pub struct Generic;

impl Family for Generic {
    fn references(&self, unit: Unit, path: &Path, _text: &str) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(
            (path == unit.source.path)
                .then(|| walk(unit.source.home()))
                .into_iter()
                .flatten()
                .flatten(),
        );
        files.retain(|path| unit.recipe.language.owns(path));
        files
    }
}
