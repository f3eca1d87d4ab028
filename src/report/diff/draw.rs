//! Draws one row of a diff: marks the changed tokens, and scrolls to the first difference.

use std::ops::Range;
use std::time::Instant;

use owo_colors::Style;
use similar::DiffTag;
use unicode_width::UnicodeWidthStr;

use super::align::{Row, Side, steps};
use crate::model::{Line, Mismatch};
use crate::report::paint::{DIM, GREEN, Page, RED, paint, prefix};
use crate::text::escape;

/// How many columns stay visible before a difference that is far to the right.
const CONTEXT: usize = 16;

/// What all the rows of a diff share.
pub struct Drawer<'a> {
    pub page: Page,
    pub mismatch: &'a Mismatch,
    pub number_width: usize,
    pub deadline: Instant,
}

/// An escaped token, a part of one, or one byte of space.
struct Piece {
    text: String,
    is_changed: bool,
    is_first_difference: bool,
}

impl Drawer<'_> {
    /// The row. Without colour, a second line points at the first difference.
    pub fn draw(&self, row: &Row) -> Vec<String> {
        let Mismatch { answer, output, .. } = self.mismatch;
        let (window, other, sign, style) = match row.side {
            Side::Both => (output, answer, ' ', Style::new()),
            Side::Answer => (answer, output, '-', RED),
            Side::Output => (output, answer, '+', GREEN),
        };
        let line = &window.lines[row.index];
        let partner = row.partner.map(|index| &other.lines[index]);
        let mut column = None;
        if row.differs() && row.index == window.focus {
            column = Some(window.focus_column);
        }
        let pieces = self.pieces(row, line, partner, column);
        let margin = self.number_width + 5;
        let (text, caret) = fit(pieces, line, self.page.width - margin, style);

        let number = window.lines_before + row.index as u64 + 1;
        let number = paint(format!("{number:0$}", self.number_width), DIM);
        let mut lines = vec![format!("  {number} {} {text}", paint(sign, style))];
        if !self.page.has_colour
            && row.side == Side::Output
            && partner.is_some()
            && let Some(caret) = caret
        {
            lines.push(" ".repeat(margin + caret.start) + &"^".repeat(caret.len().max(1)));
        }
        lines
    }

    /// `column` is the offset of the first difference, if that is in this line.
    fn pieces(
        &self,
        row: &Row,
        line: &Line,
        partner: Option<&Line>,
        column: Option<usize>,
    ) -> Vec<Piece> {
        let shows_space = self.mismatch.in_space && row.differs();
        let own = tokens(line);
        let changed = self.changed_tokens(&own, partner);
        let mut pieces = Vec::new();
        let mut start = 0;
        for (token, differs) in own.into_iter().zip(changed) {
            let end = start + token.len();
            let is_first_difference = column.is_some_and(|column| (start..end).contains(&column));
            let is_before = column.is_some_and(|column| end <= column);
            let is_visible = shows_space || !token[0].is_ascii_whitespace();
            let differs = differs || (is_first_difference && partner.is_some());
            let is_changed = differs && is_visible && !is_before;
            // The token is split at the difference, so that a long one can be scrolled to there.
            let mut split = 0;
            if is_first_difference && let Some(column) = column {
                split = character_start(token, column - start);
                pieces.push(Piece {
                    text: escape(&token[..split]),
                    is_changed,
                    is_first_difference: false,
                });
            }
            pieces.push(Piece {
                text: token_text(&token[split..], shows_space),
                is_changed,
                is_first_difference,
            });
            start = end;
        }
        pieces
    }

    /// For each token, whether the partner line lacks it.
    fn changed_tokens(&self, own: &[&[u8]], partner: Option<&Line>) -> Vec<bool> {
        let mut changed = vec![false; own.len()];
        let Some(other) = partner.map(tokens) else {
            return changed;
        };
        // With equally many tokens, comparing them by position is clearer than a diff.
        if own.len() == other.len() {
            return own.iter().zip(&other).map(|(a, b)| a != b).collect();
        }
        for (tag, range, _) in steps(own, &other, self.deadline) {
            changed[range].fill(tag != DiffTag::Equal);
        }
        changed
    }
}

/// Each byte of space is a token of its own.
fn tokens(line: &Line) -> Vec<&[u8]> {
    let is_one_word = |a: &u8, b: &u8| !a.is_ascii_whitespace() && !b.is_ascii_whitespace();
    line.bytes.chunk_by(is_one_word).collect()
}

/// Where the UTF-8 character that has the byte at `offset` starts.
fn character_start(bytes: &[u8], offset: usize) -> usize {
    let is_start = |byte: &u8| byte & 0xc0 != 0x80;
    bytes[..=offset].iter().rposition(is_start).unwrap_or(0)
}

fn token_text(token: &[u8], shows_space: bool) -> String {
    match token {
        b" " if shows_space => "·".to_owned(),
        b"\t" if shows_space => "→".to_owned(),
        b"\n" if shows_space => "↵".to_owned(),
        b"\t" => " ".to_owned(),
        b"\n" | b"\r" if !shows_space => String::new(),
        _ => escape(token),
    }
}

/// The coloured text of a line within `width`, and the columns of its first difference.
fn fit(
    mut pieces: Vec<Piece>,
    line: &Line,
    mut width: usize,
    style: Style,
) -> (String, Option<Range<usize>>) {
    let marks = usize::from(line.cut_before > 0) + usize::from(line.cut_after > 0);
    let mut scrolled = 0;
    if total_width(&pieces) + marks > width {
        let first = pieces.iter().position(|piece| piece.is_first_difference);
        let before = total_width(&pieces[..first.unwrap_or(0)]);
        if before + CONTEXT > width {
            scrolled = before.saturating_sub(CONTEXT);
        }
        // The last column is for the mark of a cut.
        width -= 1;
    }
    let start_mark = cut_mark(scrolled > 0 || line.cut_before > 0);
    remove_start(&mut pieces, scrolled);
    let is_cut = remove_end(&mut pieces, width - start_mark.width());
    let end_mark = cut_mark(is_cut || line.cut_after > 0);

    let text = paint(start_mark, DIM) + &paint_pieces(&pieces, style) + &paint(end_mark, DIM);
    let Some(first) = pieces.iter().position(|piece| piece.is_first_difference) else {
        return (text, None);
    };
    let start = start_mark.width() + total_width(&pieces[..first]);
    (text, Some(start..start + pieces[first].text.width()))
}

fn cut_mark(is_cut: bool) -> &'static str {
    if is_cut { "…" } else { "" }
}

fn total_width(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.text.width()).sum()
}

/// Removes the text in the first `columns` columns.
fn remove_start(pieces: &mut [Piece], mut columns: usize) {
    for piece in pieces {
        let hidden = prefix(&piece.text, columns);
        columns = columns.saturating_sub(piece.text.width());
        piece.text.drain(..hidden.len());
    }
}

/// Removes the text past `width`, and returns whether there was any.
fn remove_end(pieces: &mut Vec<Piece>, mut width: usize) -> bool {
    for (index, piece) in pieces.iter_mut().enumerate() {
        let kept = prefix(&piece.text, width);
        if kept.len() < piece.text.len() {
            piece.text.truncate(kept.len());
            pieces.truncate(index + 1);
            return true;
        }
        width = width.saturating_sub(kept.width());
    }
    false
}

fn paint_pieces(pieces: &[Piece], style: Style) -> String {
    let visible: Vec<&Piece> = pieces.iter().filter(|p| !p.text.is_empty()).collect();
    let mut painted = String::new();
    for run in visible.chunk_by(|a, b| a.is_changed == b.is_changed) {
        let text: String = run.iter().map(|piece| piece.text.as_str()).collect();
        if run[0].is_changed {
            painted += &paint(text, style.bold().reversed());
        } else {
            painted += &paint(text, style);
        }
    }
    painted
}
