//! Languages of which nothing is known but their row.

use std::path::{Path, PathBuf};

use super::bundle::Bundler;
use super::debugger::Debugger;
use super::family::{Family, Runtime};
use super::inputs::{files_named, modules_named};
use super::unit::Unit;
use crate::text::words;

/// The family of a language that names none.
pub struct Generic;

impl Family for Generic {
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
        let folder = path.parent().unwrap_or(path);
        let with_strings = unit.language().syntax().without_comments(text);
        let names = words(&with_strings).collect();
        // A path counts even in a comment, as in `//go:embed data.txt`.
        let mut paths = files_named(unit, folder, text);
        paths.extend(modules_named(unit, folder, &names));
        paths.extend(modules_named(unit, unit.source.home(), &names));
        paths
    }
}

impl Runtime for Generic {}
impl Bundler for Generic {}
impl Debugger for Generic {}
