//! A program's line with its own colours. Every other escape sequence is shown as text.

use crate::text::{escape_lines, split_colours};

/// A line, with its text and its colours apart, so that the text can be measured and cut.
pub struct Coloured<'a> {
    /// Escaped.
    pub text: String,
    /// Each colour code, after its place in `text`.
    codes: Vec<(usize, &'a str)>,
}

impl<'a> Coloured<'a> {
    /// Takes a line apart.
    pub fn new(line: &'a [u8]) -> Self {
        let mut text = String::new();
        let mut codes = Vec::new();
        for (code, rest) in split_colours(line) {
            if !code.is_empty() {
                codes.push((text.len(), code));
            }
            text += &escape_lines(rest).concat();
        }
        Self { text, codes }
    }

    /// `piece`, which starts at byte `start` of the text, in its colours. They end with it.
    pub fn paint(&self, start: usize, piece: &str) -> String {
        let mut painted = String::new();
        let mut done = 0;
        for &(at, code) in &self.codes {
            let at = at.saturating_sub(start);
            if let Some(before) = piece.get(done..at) {
                painted.extend([before, code]);
                done = at;
            }
        }
        if painted.is_empty() {
            return piece.to_owned();
        }
        painted + &piece[done..] + "\x1b[0m"
    }
}
