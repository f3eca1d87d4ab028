//! The `#include` lines of a source.

use std::path::{Path, PathBuf};

use crate::language::lexer::{Kind, Syntax, Token, precedes_header_name};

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
    for token in Syntax::C.tokens(text).filter(Token::is_significant) {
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

impl Include {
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
                    auto s = R\"(\n#include <no>\n)\";\n#if __has_include(<c>)\n";
        let found = includes(text);
        assert_eq!(
            Vec::from_iter(found.iter().map(|one| (&*one.name, one.is_quoted))),
            [("a.h", true), ("include/b", false), ("c", false)]
        );
    }
}
