//! Colours, and fitting text to a width. Text is escaped and measured before it is coloured.

use std::fmt::Display;

use owo_colors::{OwoColorize, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::Verdict;
use crate::text::{escape, escape_lines};

/// For names.
pub const BOLD: Style = Style::new().bold();
/// For what matters less.
pub const DIM: Style = Style::new().dimmed();
/// For failures, and for what was expected.
pub const RED: Style = Style::new().red();
/// For passes, and for what was printed.
pub const GREEN: Style = Style::new().green();
/// For warnings.
pub const YELLOW: Style = Style::new().yellow();
/// For a second voice or series.
pub const CYAN: Style = Style::new().cyan();

/// What the lines are drawn on.
#[derive(Clone, Copy)]
pub struct Page {
    pub width: usize,
    pub has_colour: bool,
    /// Whether the user asked to see all that there is.
    pub is_expanded: bool,
    /// For want of height: the most lines that any one thing gets. Blank lines are then left out.
    pub ration: Option<usize>,
}

impl Page {
    /// How many lines of one thing to show.
    pub fn allowance(&self, usual: usize) -> usize {
        if self.is_expanded {
            2000
        } else {
            usual.min(self.ration.unwrap_or(usual))
        }
    }

    /// Whether height is short.
    pub fn is_cramped(&self) -> bool {
        self.ration.is_some()
    }

    /// Prose, escaped and wrapped at words.
    pub fn wrap(&self, indent: &str, text: &str) -> Vec<String> {
        let options = textwrap::Options::new(self.width)
            .initial_indent(indent)
            .subsequent_indent(indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let lines = escape_lines(text);
        lines
            .iter()
            .flat_map(|line| textwrap::wrap(line, &options))
            .map(Into::into)
            .collect()
    }

    /// As `wrap`, in a style.
    pub fn wrap_in(&self, style: Style, indent: &str, text: &str) -> Vec<String> {
        self.wrap(indent, text)
            .iter()
            .map(|line| paint(line, style))
            .collect()
    }
}

/// `text` in a style.
pub fn paint(text: impl Display, style: Style) -> String {
    let text = text.to_string();
    if text.is_empty() {
        text
    } else {
        text.style(style).to_string()
    }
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

/// Three columns wide.
pub fn badge(verdict: Verdict) -> String {
    paint(format!("{verdict:3}"), verdict_style(verdict))
}

/// In columns.
pub fn width_of(text: &str) -> usize {
    text.width()
}

/// The longest start of `text` that fits in `width`.
pub fn start_of(text: &str, width: usize) -> &str {
    let mut used = 0;
    let end = text.char_indices().find(|(_, character)| {
        used += character.width().unwrap_or(0);
        used > width
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// `text` within `width`, with a mark if it was cut.
pub fn cut(text: &str, width: usize) -> String {
    match text.width() <= width {
        true => text.to_owned(),
        false => format!("{}…", start_of(text, width.saturating_sub(1))),
    }
}

/// A name in a column of exactly `width`. Names differ most at their ends, so the start is cut.
pub fn cell(name: &str, width: usize) -> String {
    let mut name = escape(name);
    if name.width() > width {
        let reversed: String = name.chars().rev().collect();
        name = cut(&reversed, width).chars().rev().collect();
    }
    format!("{name}{}", " ".repeat(width.saturating_sub(name.width())))
}

/// The width of a column for `names`, up to `most`.
pub fn column_width<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> usize {
    names
        .into_iter()
        .map(|name| escape(name).width())
        .max()
        .unwrap_or(0)
        .min(most)
}

/// Code, whose spaces matter, broken where it reaches `width`.
pub fn fold(mut line: &str, width: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let (piece, rest) = line.split_at(start_of(line, width.max(2)).len());
        pieces.push(piece);
        if rest.is_empty() {
            return pieces;
        }
        line = rest;
    }
}
