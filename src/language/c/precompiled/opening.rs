//! A source's *opening*: the directives, `using` lines and `typedef` lines before its code, up to
//! the last include.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::headers::{Header, Headers, Place};
use crate::language::c::includes::includes;
use crate::language::lexer::Syntax;

/// Headers that include each other could otherwise make an opening endless.
const MOST_LINES: usize = 1000;
const DEEPEST_HEADER: usize = 16;

/// The pragmas that may be read twice. Some are misspelt or for other compilers, and do nothing.
const REPEATABLE_PRAGMAS: [&str; 9] = [
    "GCC opti",
    "GCC target",
    "GCC diagnostic ignored",
    "G++",
    "optimize",
    "comment",
    "warning",
    "region",
    "endregion",
];

/// A condition with one of these has another value in another file.
const POSITIONS: [&str; 3] = ["__INCLUDE_LEVEL__", "__LINE__", "__COUNTER__"];

/// Which of the user's headers are replaced by their own openings. The others are taken whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inline {
    Nothing,
    /// Those that are included by a path. That leaves libraries such as AtCoder's whole.
    ByPath,
    All,
}

/// What a line of an opening is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    If,
    EndIf,
    /// With the macro's name.
    Define(String),
    Include,
    Pragma,
    /// A `using` or a `typedef`.
    Declaration,
    Other,
}

/// A line of an opening, written so that it means the same in any folder.
#[derive(Clone, Debug)]
pub struct Line {
    pub kind: Kind,
    pub text: String,
    /// Where the user wrote it.
    pub file: PathBuf,
    pub number: usize,
    /// The user's headers that it leads to.
    pub headers: BTreeSet<Header>,
}

/// The opening of `source`. It may end inside a condition.
pub fn read_opening(source: &Path, headers: &Headers, inline: Inline) -> Vec<Line> {
    let mut reader = Reader {
        headers,
        inline,
        lines: Vec::new(),
        once_only: Vec::new(),
    };
    reader.read_file(source, 0);
    up_to_last_include(&reader.lines).to_vec()
}

/// The start of an opening that has no `using` and no `typedef`.
pub fn before_declarations(lines: &[Line]) -> &[Line] {
    let first = lines.iter().position(|line| line.kind == Kind::Declaration);
    up_to_last_include(&lines[..first.unwrap_or(lines.len())])
}

fn up_to_last_include(lines: &[Line]) -> &[Line] {
    let last = lines.iter().rposition(Line::is_include);
    &lines[..last.map_or(0, |last| last + 1)]
}

impl Line {
    pub fn is_include(&self) -> bool {
        self.kind == Kind::Include
    }

    /// Another line, from the same place.
    fn with(&self, kind: Kind, text: String) -> Self {
        Self {
            kind,
            text,
            ..self.clone()
        }
    }
}

/// Each of its methods returns `None` where the opening ends.
struct Reader<'a> {
    headers: &'a Headers<'a>,
    inline: Inline,
    lines: Vec<Line>,
    /// The headers with `#pragma once` that were inlined.
    once_only: Vec<PathBuf>,
}

impl Reader<'_> {
    fn read_file(&mut self, file: &Path, depth: usize) -> Option<()> {
        let mut guard = None;
        for (number, text) in logical_lines(self.headers.texts.get(file)?) {
            let is_undecoded = text.contains(char::REPLACEMENT_CHARACTER);
            if is_undecoded || depth > DEEPEST_HEADER || self.lines.len() > MOST_LINES {
                return None;
            }
            let line = Line {
                kind: kind_of(&text)?,
                text,
                file: file.to_owned(),
                number,
                headers: BTreeSet::new(),
            };
            if line.is_include() {
                self.read_include(line, depth)?;
            } else if !is_once(&line.text) {
                self.push(line)?;
            } else if depth > 0 && guard.is_none() {
                guard = Some(self.open_guard(&line));
            }
        }
        self.lines.extend(guard);
        Some(())
    }

    /// Writes a `#pragma once` as an include guard, and returns the guard's last line.
    fn open_guard(&mut self, line: &Line) -> Line {
        let known = self.once_only.iter().position(|path| *path == line.file);
        let name = format!("JUDGE_ONCE_{}", known.unwrap_or(self.once_only.len()));
        self.once_only.push(line.file.clone());
        let define = format!("#define {name}");
        self.lines
            .push(line.with(Kind::If, format!("#ifndef {name}")));
        self.lines.push(line.with(Kind::Define(name), define));
        line.with(Kind::EndIf, "#endif".to_owned())
    }

    fn read_include(&mut self, mut line: Line, depth: usize) -> Option<()> {
        // A macro may hold the name, and then the header is not known.
        let include = includes(&line.text).pop()?;
        line.text = format!("#include {}", include.spelling());
        let Some(header) = self.headers.search_path.find(&include, &line.file) else {
            return self.push(line);
        };
        let is_inlined = match self.inline {
            Inline::Nothing => false,
            Inline::ByPath => header.place == Place::Path,
            Inline::All => true,
        };
        if !is_inlined && self.can_take_whole(&header) {
            return self.push(line);
        }
        if header.place == Place::Above {
            if !is_inlined {
                return None;
            }
            // If the system has a header of this name, that is the one which the source gets.
            let check = format!("#if __has_include(<{}>)\n#error\n#endif", include.name);
            self.lines.push(line.with(Kind::Other, check));
        }
        self.read_file(&header.path, depth + 1)
    }

    fn can_take_whole(&self, header: &Header) -> bool {
        let hides_warnings =
            |line: &Line| line.kind == Kind::Pragma && line.text.contains("diagnostic");
        // GCC applies such a pragma by its place, and the source repeats it only after the header.
        if header.place != Place::Above && self.lines.iter().any(hides_warnings) {
            return false;
        }
        let has_one_path = header.place != Place::Path;
        let is_safe = |part: &Header| {
            let text = self.headers.texts.get(&part.path);
            text.is_some_and(|text| !sets_state(text) && (has_one_path || !asks_for_path(text)))
        };
        self.headers.reached_from(header).iter().all(is_safe)
    }

    /// Adds a line, with a full path for each header that it finds by a path.
    fn push(&mut self, mut line: Line) -> Option<()> {
        for include in includes(&line.text) {
            let mut spelling = format!("<{}>", include.name);
            if let Some(header) = self.headers.search_path.find(&include, &line.file) {
                if header.place == Place::Path {
                    spelling = quoted(&header.path)?;
                } else if header.place == Place::Above && self.inline == Inline::All {
                    // The check for the system's headers needs a search without those folders.
                    return None;
                }
                line.headers.extend(self.headers.reached_from(&header));
            }
            line.text = line.text.replace(&include.spelling(), &spelling);
        }
        self.lines.push(line);
        Some(())
    }
}

/// `None` if an include cannot hold the path.
fn quoted(path: &Path) -> Option<String> {
    let text = path.to_str()?;
    if text.contains(['"', '\\', '\n', '\r']) {
        return None;
    }
    Some(format!("\"{text}\""))
}

/// The lines that are not blank, each with its number. A backslash joins a line to the next.
fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let mut lines = Vec::new();
    let mut joined = String::new();
    let text = text.replace("\r\n", "\n");
    for (index, line) in text.split(['\n', '\r']).enumerate() {
        if let Some(start) = line.trim_end().strip_suffix('\\') {
            joined += start;
            continue;
        }
        joined += line;
        if !joined.trim().is_empty() {
            lines.push((index + 1, joined.trim().to_owned()));
        }
        joined.clear();
    }
    lines
}

/// `None` for a line that an opening cannot have.
fn kind_of(line: &str) -> Option<Kind> {
    let words = first_words(line);
    let is_positional = POSITIONS.iter().any(|name| line.contains(name));
    match words[..] {
        ["#", "include", ..] => Some(Kind::Include),
        ["#", "define", name, ..] => Some(Kind::Define(name.to_owned())),
        ["#", "if" | "ifdef" | "ifndef", ..] if !is_positional => Some(Kind::If),
        ["#", "elif" | "elifdef" | "elifndef", ..] if !is_positional => Some(Kind::Other),
        ["#", "else" | "undef" | "error", ..] => Some(Kind::Other),
        ["#", "endif", ..] => Some(Kind::EndIf),
        ["#", "pragma", ..] if is_once(line) || is_repeatable(line) => Some(Kind::Pragma),
        ["using" | "typedef", ..] if is_one_declaration(line) => Some(Kind::Declaration),
        _ => None,
    }
}

fn first_words(line: &str) -> Vec<&str> {
    let tokens = Syntax::C.significant_tokens(line);
    tokens.take(3).map(|token| token.text).collect()
}

/// Declaring a name for a type or a namespace again changes nothing. Defining a type is an error.
fn is_one_declaration(line: &str) -> bool {
    let body = line.strip_suffix(';');
    body.is_some_and(|body| !body.contains([';', '{']))
}

/// GCC does not keep the effect of a pragma in a precompiled header. The source repeats its own
/// pragmas, but a guarded header is not read again.
fn sets_state(header: &str) -> bool {
    let is_pragma = |line: &str| line.contains("pragma") && line.trim_start().starts_with('#');
    header.contains("_Pragma") || header.lines().any(|line| is_pragma(line) && !is_once(line))
}

/// The ways to get a file's path that the preprocessor's output does not show.
fn asks_for_path(header: &str) -> bool {
    header.contains("source_location") || header.contains("__builtin_FILE")
}

fn is_once(line: &str) -> bool {
    first_words(line) == ["#", "pragma", "once"]
}

fn is_repeatable(pragma: &str) -> bool {
    let (_, rest) = pragma.split_once("pragma").unwrap_or_default();
    let rest = Vec::from_iter(rest.split_whitespace()).join(" ");
    REPEATABLE_PRAGMAS
        .iter()
        .any(|start| rest.starts_with(start))
}
