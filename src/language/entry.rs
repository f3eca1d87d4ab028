//! Distinguishes a program from a module.

use std::path::Path;

use super::definition::{FamilyName, Language};
use super::lexer::Syntax;
use super::source_file::{is_header, read_source};
use crate::files::{file_name, stem};
use crate::text::words;

/// Whether a source can be started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    Main,
    Absent,
    /// It runs from the top, unless another script imports it. Holds the words of its imports.
    Script(Vec<String>),
}

impl Language {
    /// How `text`, a source of this language, can be started.
    pub fn entry_point(&self, text: &str) -> EntryPoint {
        if !self.has_main {
            EntryPoint::Script(self.imported_words(text))
        } else if self.defines_main(text) {
            EntryPoint::Main
        } else {
            EntryPoint::Absent
        }
    }

    /// As `entry_point`, for the source at `path`. In C and C++, its template may be a header that
    /// has the `main`.
    pub fn entry_point_at(&self, path: &Path, text: &str) -> EntryPoint {
        let entry = self.entry_point(text);
        if entry == EntryPoint::Absent
            && self.family == FamilyName::C
            && self.includes_main(path, text)
        {
            return EntryPoint::Main;
        }
        entry
    }

    /// Whether a header that the source names by a path from itself has a `main`.
    fn includes_main(&self, source: &Path, text: &str) -> bool {
        let strings = Syntax::C.significant_tokens(text);
        let names = strings.filter_map(|token| token.string_value());
        let mut headers = names.map(|name| source.with_file_name("").join(name));
        headers.any(|path| is_header(&path) && self.defines_main(&read_source(&path)))
    }

    /// Whether `text` seems to use the module at `path`.
    pub fn names_module(&self, text: &str, path: &Path) -> bool {
        let name = stem(path);
        if ["mod", "lib", "__init__"].contains(&name.as_str()) {
            return true;
        }
        if self.family == FamilyName::C {
            return text.contains(&file_name(path));
        }
        let is_type = name.starts_with(char::is_uppercase) && name.len() > 1;
        let code = self.syntax().code(text);
        self.imported_words(text).contains(&name)
            || code.contains(&format!("mod {name}"))
            || (is_type && words(&code).any(|word| word == name))
    }

    /// Whether `text` looks like the main file among the several files of a program.
    pub fn looks_like_main_file(&self, text: &str) -> bool {
        self.defines_main(text) || self.has_string(text, "__main__")
    }

    fn defines_main(&self, text: &str) -> bool {
        let code = self.syntax().code(text);
        let mut found = code.match_indices("main");
        found.any(|(at, name)| is_main_function(&code[..at], &code[at + name.len()..]))
    }

    /// The words of the lines that import. Those in strings count, as in `require("./lib")`.
    fn imported_words(&self, text: &str) -> Vec<String> {
        const KEYWORDS: &[&str] = &[
            "import",
            "require",
            "require_relative",
            "use",
            "include",
            "load",
        ];
        let code = self.syntax().code(text);
        let with_strings = self.syntax().without_comments(text);
        let mut imported = Vec::new();
        for (code, line) in code.lines().zip(with_strings.lines()) {
            if words(code).any(|word| KEYWORDS.contains(&word)) {
                imported.extend(words(line).map(str::to_owned));
            }
        }
        imported
    }
}

/// Whether a `main` between these two texts is the name of a function, and not of a method.
fn is_main_function(before: &str, after: &str) -> bool {
    let is_name_part = |last: char| last.is_alphanumeric() || last == '_' || last == '.';
    if !after.trim_start().starts_with('(') || before.ends_with(is_name_part) {
        return false;
    }
    // An unknown syntax still has its comments and strings, so skip the usual kinds.
    let line = before.rsplit('\n').next().unwrap_or_default();
    !line.ends_with('"') && !line.contains("//")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn entry_point(language: &str, text: &str) -> EntryPoint {
        let languages = Languages::built_in();
        languages.named(language).unwrap().entry_point(text)
    }

    #[test]
    fn only_a_main_in_code_makes_a_program() {
        for (language, text, has_main) in [
            ("cpp", "int main\n() {}", true),
            ("cpp", "auto url = \"http://a\"; int main() {}", true),
            ("cpp", "int main /* no arguments */ () {}", true),
            ("cpp", "/*\nint main() {}\n*/", false),
            ("cpp", "int domain(); int a = b.main();", false),
            ("rust", "const A: &str = \"\nfn main() {}\";", false),
            ("go", "package main\n// func main() {}", false),
            ("kotlin", "/* /* */ fun main() {} */", false),
        ] {
            let found = entry_point(language, text);
            assert_eq!(found == EntryPoint::Main, has_main, "{text}");
        }
    }

    #[test]
    fn only_an_import_in_code_names_a_module() {
        for (language, text, expected) in [
            ("python", "# load the grid\nprint(1)", ""),
            (
                "python",
                "'''\nimport a\n'''\nimport b  # not c",
                "import b",
            ),
            ("javascript", "'use strict'\nrequire('./a')", "require a"),
            ("javascript", "`${require('./a')}`", "require a"),
        ] {
            let expected = words(expected).map(str::to_owned).collect();
            assert_eq!(entry_point(language, text), EntryPoint::Script(expected));
        }
    }

    #[test]
    fn an_unknown_syntax_is_searched_as_plain_text() {
        let language = Language {
            has_main: true,
            ..Language::default()
        };
        assert_eq!(language.entry_point("/* main() */"), EntryPoint::Main);
        assert_eq!(language.entry_point("// main()"), EntryPoint::Absent);
    }
}
