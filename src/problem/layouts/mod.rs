//! One reader for each other tool's files. A new layout is a module, and an entry in one list here.

pub mod atcoder_tools;
mod cargo_compete;
pub mod companion;
pub mod competitest;
pub mod cph;
mod fast_olympic;
pub mod kattis;
mod layout;
pub mod polygon;
pub mod yaml;

use std::path::Path;

use super::folder::Folder;
use crate::text::shown;
use layout::{FileLayout, PackageLayout};

pub use layout::compile_glob;

/// The first that recognises a folder reads it.
const PACKAGE_LAYOUTS: &[PackageLayout] = &[kattis::LAYOUT, polygon::LAYOUT];
const FILE_LAYOUTS: &[FileLayout] = &[
    cph::LAYOUT,
    competitest::LAYOUT,
    cargo_compete::LAYOUT,
    fast_olympic::LAYOUT,
];

/// A folder whose cases are not found by the pairing rule.
#[derive(Clone, Debug, PartialEq)]
pub enum Package {
    Known(&'static PackageLayout),
    /// It cannot be read or judged. Holds the reason.
    Refused(String),
}

/// The kind of package that the folder is, if it is one.
pub fn package(folder: &Folder) -> Option<Package> {
    for layout in PACKAGE_LAYOUTS {
        if (layout.is_package)(folder) {
            return Some(Package::Known(layout));
        }
    }
    if folder.file("info.toml").is_some() && folder.folder("gen").is_some() {
        return Some(Package::Refused(format!(
            "{} is a Library Checker problem, which is not supported; generate its cases \
             with its own tools, and put them beside your solution in another folder",
            shown(&folder.path)
        )));
    }
    None
}

/// The layout whose files are named as `path` is.
pub fn of_file(path: &Path) -> Option<&'static FileLayout> {
    FILE_LAYOUTS.iter().find(|layout| (layout.is_file)(path))
}
