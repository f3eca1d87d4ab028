//! Colours, and fitting text to a width. Text is escaped and measured before it is coloured.

use std::fmt::Display;

use owo_colors::{OwoColorize, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::Verdict;
use crate::text::{escape, escape_lines, spaced_path_length};

/// For names.
pub const BOLD: Style = Style::new().bold();
/// For what matters less.
pub const DIM: Style = Style::new().dimmed();
/// For failures, and for the expected side of a diff.
pub const RED: Style = Style::new().red();
/// For passes, and for the solution's side of a diff.
pub const GREEN: Style = Style::new().green();
/// For warnings.
pub const YELLOW: Style = Style::new().yellow();
/// For code, the interactor's lines, and the second series of a plot.
pub const CYAN: Style = Style::new().cyan();

/// The space that lines are laid out for.
#[derive(Clone, Copy, Default)]
pub struct Page {
    pub width: usize,
    pub has_colour: bool,
    /// Whether the reader can press the keys of `watch`.
    pub has_keys: bool,
    /// Whether the user asked to see everything.
    pub is_expanded: bool,
    /// The height available, if a result is too tall for it. Passing cases then share one row.
    pub folded_height: Option<usize>,
    /// The most lines for any one section, if the folded result is still too tall.
    pub max_lines: Option<usize>,
}

impl Page {
    /// The same page, showing everything.
    pub fn expanded(mut self) -> Self {
        self.is_expanded = true;
        self
    }

    /// How many lines of one section to show.
    pub fn line_limit(&self, usual: usize) -> usize {
        if self.is_expanded {
            return 2000;
        }
        usual.min(self.max_lines.unwrap_or(usual))
    }

    /// Whether a result is shortened to fit the screen.
    pub fn is_folded(&self) -> bool {
        self.folded_height.is_some()
    }

    /// Whether sections are shortened too, and blank lines are left out.
    pub fn is_cramped(&self) -> bool {
        self.max_lines.is_some()
    }

    /// `lines` after a blank line, unless there are none or the page is cramped.
    pub fn section(&self, mut lines: Vec<String>) -> Vec<String> {
        if !lines.is_empty() && !self.is_cramped() {
            lines.insert(0, String::new());
        }
        lines
    }

    /// Prose, escaped and wrapped between words. A command or a path stays whole, to be copied.
    pub fn wrap(&self, indent: &str, text: &str) -> Vec<String> {
        let options = wrapping(self.width)
            .initial_indent(indent)
            .subsequent_indent(indent);
        let mut lines = Vec::new();
        for line in escape_lines(text) {
            let glued = glue_commands(&glue_paths(&line));
            let options = options
                .clone()
                .break_words(glued == line && !line.contains('/'));
            let wrapped = textwrap::wrap(&glued, options);
            lines.extend(wrapped.iter().map(|line| line.replace(GLUE, " ")));
        }
        lines
    }

    /// As `wrap`, in a style.
    pub fn wrap_in(&self, style: Style, indent: &str, text: &str) -> Vec<String> {
        let lines = self.wrap(indent, text);
        lines.iter().map(|line| paint(line, style)).collect()
    }

    /// A problem's name, with `rest` after or under it.
    pub fn heading(&self, problem: &str, rest: &str) -> Vec<String> {
        let name = escape(problem);
        let after = escape(rest);
        if name.width() + after.width() + 2 > self.width {
            let mut lines = self.wrap_in(BOLD, "", problem);
            lines.extend(self.wrap_in(DIM, "  ", rest));
            lines
        } else if after.is_empty() {
            vec![paint(name, BOLD)]
        } else {
            vec![format!("{}  {}", paint(name, BOLD), paint(after, DIM))]
        }
    }
}

/// A space at which no line breaks. Escaped text has none of its own.
const GLUE: &str = "\u{a0}";

/// `text`, with `GLUE` for the spaces in each path.
fn glue_paths(mut text: &str) -> String {
    let mut glued = String::new();
    while let Some(first) = text.chars().next() {
        let length = match spaced_path_length(text) {
            Some(length) => {
                glued += &text[..length].replace(' ', GLUE);
                length
            }
            None => {
                glued.push(first);
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    glued
}

/// `text`, with `GLUE` between the words of each `judge` command in backquotes.
fn glue_commands(text: &str) -> String {
    let glue = |part: &str| {
        if part.starts_with("judge ") {
            return part.replace(' ', GLUE);
        }
        part.to_owned()
    };
    let mut parts = text.split_inclusive('`');
    let first = parts.next().unwrap_or_default().to_owned();
    first + &String::from_iter(parts.map(glue))
}

/// Wraps at spaces, and not at hyphens, so that names and flags stay whole.
pub fn wrapping<'a>(width: usize) -> textwrap::Options<'a> {
    textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// `text` in a style.
pub fn paint(text: impl Display, style: Style) -> String {
    let text = text.to_string();
    if text.is_empty() {
        return text;
    }
    text.style(style).to_string()
}

/// A verdict's colour.
pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GREEN.bold(),
        Verdict::NotJudged => YELLOW.bold(),
        Verdict::JudgeError => Style::new().magenta().bold(),
        _ => RED.bold(),
    }
}

/// A verdict in its colour, three columns wide.
pub fn badge(verdict: Verdict) -> String {
    paint(format!("{verdict:3}"), verdict_style(verdict))
}

/// The longest prefix of `text` that fits in `width` columns.
pub fn prefix(text: &str, width: usize) -> &str {
    let mut used = 0;
    for (at, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > width {
            return &text[..at];
        }
    }
    text
}

/// `text` within `width`, with a mark if it was cut.
pub fn cut(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    format!("{}…", prefix(text, width.saturating_sub(1)))
}

/// As `cut`, but it keeps the end.
pub fn cut_start(text: &str, width: usize) -> String {
    let reversed: String = text.chars().rev().collect();
    cut(&reversed, width).chars().rev().collect()
}

/// A name in a column of exactly `width`. Names differ most at their ends, so the start is cut.
pub fn cell(name: &str, width: usize) -> String {
    let name = cut_start(&escape(name), width);
    format!("{name}{}", " ".repeat(width.saturating_sub(name.width())))
}

/// The width of a column for `names`, up to `most`.
pub fn column_width(names: impl IntoIterator<Item = impl AsRef<[u8]>>, most: usize) -> usize {
    let widths = names.into_iter().map(|name| escape(name).width());
    widths.max().unwrap_or(0).min(most)
}

/// Breaks a line where it reaches `width`. It is for code, so it keeps every space.
pub fn break_line(mut line: &str, width: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let piece = &line[..between_words(line, prefix(line, width.max(2)).len())];
        pieces.push(piece);
        line = &line[piece.len()..];
        if line.is_empty() {
            return pieces;
        }
    }
}

/// The offset `at`, or the start of the path or the short word that it is in. A path that starts the
/// line is kept whole.
fn between_words(line: &str, at: usize) -> usize {
    const LONGEST_PATH: usize = 300;
    const SHORT_WORD: usize = 20;
    let start = line[..at].rfind(' ').map_or(0, |space| space + 1);
    let end = line[at..].find(' ').map_or(line.len(), |space| at + space);
    let word = &line[start..end];
    let is_path =
        word.contains('/') && word.contains(char::is_alphabetic) && word.len() <= LONGEST_PATH;
    let is_first = line[..start].trim().is_empty();
    if is_first && is_path {
        end
    } else if at < end && !is_first && (is_path || word.len() <= SHORT_WORD) {
        start
    } else {
        at
    }
}

/// How many rows `lines` take, where the terminal itself wraps a long one.
pub fn height_of(page: Page, lines: &[String]) -> usize {
    let rows = |line: &String| {
        textwrap::core::display_width(line.trim_end())
            .div_ceil(page.width)
            .max(1)
    };
    lines.iter().map(rows).sum()
}
