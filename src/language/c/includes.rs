//! The `#include` lines of a source.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::language::lexer::{Kind, Syntax, precedes_header_name};
use crate::language::source_file::is_system;
use crate::language::unit::Unit;

/// A header that a source names.
#[derive(Debug)]
pub struct Include {
    pub name: String,
    /// Whether it is in quotes, and not in angle brackets.
    pub is_quoted: bool,
}

/// The headers that the directives of `text` name, whether they are active or not.
/// `__has_include` counts too.
pub fn includes(text: &str) -> Vec<Include> {
    let mut found = Vec::new();
    let mut previous = ["", ""];
    for token in Syntax::C.significant_tokens(text) {
        if token.kind == Kind::String && precedes_header_name(previous) {
            found.push(Include {
                name: token.text.trim_matches(['"', '<', '>']).to_owned(),
                is_quoted: token.text.starts_with('"'),
            });
        }
        previous = [previous[1], token.text];
    }
    found
}

/// Whether `text` has `#include __FILE__`.
pub fn includes_itself(text: &str) -> bool {
    let mut before = text.match_indices("__FILE__").map(|(at, _)| &text[..at]);
    before.any(|text| text.trim_end().ends_with("include"))
}

/// Where the headers that `text`, at `path`, includes may be.
pub fn named_files(unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
    let search_path = [quoted_folders(unit), angled_folders(unit)].concat();
    let mut paths = Vec::new();
    for include in includes(text) {
        if include.is_quoted {
            paths.push(path.with_file_name(&include.name));
        }
        paths.extend(search_path.iter().map(|folder| folder.join(&include.name)));
        for folder in include.folders_above(unit.source.home()) {
            // A header that appears in the workspace later may fix a failed build.
            let header = folder.join(&include.name);
            if header.is_file() || header.starts_with(unit.context.root) {
                paths.push(header);
            }
        }
    }
    paths
}

/// The user's folders that the compiler is told to search for a name in quotes, before the others.
pub fn quoted_folders(unit: Unit) -> Vec<PathBuf> {
    let folders = unit.recipe.flag_values(&["-iquote"]).into_iter();
    folders
        .map(|folder| unit.context.root.join(folder))
        .collect()
}

/// The user's folders that the compiler is told to search for any name.
pub fn angled_folders(unit: Unit) -> Vec<PathBuf> {
    let named = |flag| unit.recipe.flag_values(&[flag]).into_iter();
    let from_root = |folder| unit.context.root.join(folder);
    let mut folders = Vec::from_iter(named("-I").map(from_root));
    folders.extend_from_slice(&unit.source.include_folders);
    folders.extend(named("-isystem").map(from_root));
    for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
        let list = std::env::var_os(variable).unwrap_or_default();
        let listed = std::env::split_paths(&list);
        folders.extend(listed.filter(|folder| folder.is_absolute() && !is_system(folder)));
    }
    folders
}

/// The folders from `home` upwards that have one of the headers. The nearest is the last.
pub fn folders_with_headers<'a>(
    includes: impl IntoIterator<Item = &'a Include>,
    home: &Path,
) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    for include in includes {
        let folders = include.folders_above(home).into_iter();
        found.extend(folders.filter(|folder| folder.join(&include.name).is_file()));
    }
    found
}

impl Include {
    /// The name, with its quotes or its angle brackets.
    pub fn spelling(&self) -> String {
        if self.is_quoted {
            format!("\"{}\"", self.name)
        } else {
            format!("<{}>", self.name)
        }
    }

    /// The folders from `home` upwards in which the user may keep this header.
    pub fn folders_above(&self, home: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        if self.name.contains(['/', '.']) && !self.name.starts_with(['/', '.']) {
            for folder in home.ancestors() {
                folders.push(folder.to_owned());
                // A clone of the AtCoder Library's repository.
                if self.name.starts_with("atcoder/") {
                    folders.push(folder.join("ac-library"));
                }
            }
        }
        folders
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_directives_in_code_include_a_header() {
        let text = "#include \"a.h\" // \"no.h\"\n/*\n#include <no>\n*/ # include<include/b>\n\
                    auto s = R\"(\n#include <no>\n)\";\n#if __has_include(<c>) || __has_include_next(<d>)\n";
        let found = includes(text);
        assert_eq!(
            Vec::from_iter(found.iter().map(|one| (&*one.name, one.is_quoted))),
            [
                ("a.h", true),
                ("include/b", false),
                ("c", false),
                ("d", false)
            ]
        );
    }
}
