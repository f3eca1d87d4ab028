//! What tells a program from a module, and from a template that nobody has filled in.

use include_dir::{Dir, include_dir};

use super::definition::Language;
use crate::text::words;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/templates");

/// Whether a source can be started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    Main,
    Absent,
    /// It runs from the top, unless it is another script's module. Holds the words of its imports.
    Script(Vec<String>),
}

impl Language {
    /// What `text`, a source of this language, has to start from.
    pub fn entry_point(&self, text: &str) -> EntryPoint {
        const IMPORTS: [&str; 6] = [
            "import",
            "require",
            "require_relative",
            "use",
            "include",
            "load",
        ];
        if !self.has_main {
            let lines = text
                .lines()
                .filter(|line| words(line).any(|word| IMPORTS.contains(&word)));
            return EntryPoint::Script(lines.flat_map(words).map(str::to_owned).collect());
        }
        let defines_main = |(at, _): (usize, &str)| {
            let before = text[..at].rsplit('\n').next().unwrap_or_default();
            let is_word =
                !before.ends_with(|last: char| last.is_alphanumeric() || "_.\"".contains(last));
            is_word && !before.contains("//") && text[at + 4..].trim_start().starts_with('(')
        };
        if text.match_indices("main").any(defines_main) {
            EntryPoint::Main
        } else {
            EntryPoint::Absent
        }
    }

    /// Our own first text for a source called `name`, such as `solution`.
    pub fn template(&self, name: &str) -> Option<Vec<u8>> {
        // A brute starts as any other solution does.
        let name = if name == "brute" { "solution" } else { name };
        let file = TEMPLATES.get_file(format!("{name}.{}", self.extensions.first()?))?;
        Some([self.first_line().as_bytes(), file.contents()].concat())
    }
}
