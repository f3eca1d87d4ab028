//! Which files a preprocessor has read, and from where.

use std::path::{Path, PathBuf};

use super::directives::line_breaks;
use crate::language::c::line_marker::LineMarker;
use crate::language::lexer::{Kind, Syntax};

/// One time that the preprocessor read a file.
#[derive(Default)]
pub struct Visit {
    pub path: PathBuf,
    /// Whether anything in it was active.
    pub has_content: bool,
    pub includes: Vec<ActiveInclude>,
    line: usize,
}

/// An `#include` that the preprocessor has obeyed.
pub struct ActiveInclude {
    pub line: usize,
    /// With its quotes or angle brackets.
    pub name: String,
    /// `None` if the header was skipped, since it had been read before.
    pub target: Option<Visit>,
}

/// The lines of preprocessed text. A raw string does not end one, so it cannot pass for a marker.
pub fn lines(preprocessed: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for token in Syntax::C.tokens(preprocessed) {
        if token.kind == Kind::Space {
            for (at, _) in token.text.match_indices('\n') {
                lines.push(&preprocessed[start..token.start + at]);
                start = token.start + at + 1;
            }
        }
    }
    lines
}

/// Reads the line markers and the `#include` lines that `-dI` gives for the file `main`.
pub fn follow(preprocessed: &str, main: &Path, root: &Path) -> Visit {
    let mut visit = Visit {
        path: main.to_owned(),
        ..Visit::default()
    };
    let mut outer_visits = Vec::new();
    for line in lines(preprocessed) {
        let Some(marker) = LineMarker::parse(line) else {
            visit.read_line(line);
            continue;
        };
        if marker.flags.starts_with(" 1") {
            outer_visits.push(visit);
            visit = Visit {
                path: marker.path(root),
                ..Visit::default()
            };
        } else if marker.flags.starts_with(" 2")
            && let Some(mut outer) = outer_visits.pop()
        {
            if let Some(include) = outer.includes.last_mut() {
                include.target.get_or_insert(visit);
            }
            visit = outer;
        }
        visit.line = marker.line;
    }
    visit
}

impl Visit {
    fn read_line(&mut self, line: &str) {
        if line.starts_with("#include") || line.starts_with("#import") {
            let name = Syntax::C.significant_tokens(line).nth(2);
            self.includes.push(ActiveInclude {
                line: self.line,
                name: name.map_or("", |name| name.text).to_owned(),
                target: None,
            });
        }
        self.has_content |= !line.trim().is_empty();
        self.line += 1 + line_breaks(line);
    }
}
