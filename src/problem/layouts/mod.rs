//! One small reader for each tool's own files.

pub mod atcoder_tools;
pub mod cargo_compete;
pub mod companion;
pub mod competitest;
pub mod cph;
pub mod kattis;
pub mod layout;
pub mod polygon;
pub mod yaml;

use super::folder::Folder;
use super::pairing::Package;
use crate::text::shown;

/// The kind of package that the folder is, if it is one.
pub fn package(folder: &Folder) -> Option<Package> {
    if kattis::is_package(folder) {
        return Some(Package::Kattis);
    }
    if polygon::is_package(folder) {
        return Some(Package::Polygon);
    }
    (folder.file("info.toml").is_some() && folder.folder("gen").is_some()).then(|| {
        Package::Refused(format!(
            "{} is a Library Checker problem, which is not supported; generate its cases \
             with its own tools, and put them beside your solution in another folder",
            shown(&folder.path)
        ))
    })
}
