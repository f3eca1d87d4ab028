//! Shows a bounded part of a file, or of what a program printed.

use memchr::memmem;

use super::coloured::Coloured;
use super::paint::{DIM, Page, break_line, cut, paint, prefix};
use crate::model::{Suggestion, Window};
use crate::text::{count, escape_lines};

/// The indent of quoted lines.
pub const INDENT: &str = "    ";

/// An escaped line, indented and cut to the page.
pub fn indented(page: Page, line: &str) -> String {
    format!("{INDENT}{}", cut(line, page.width - INDENT.len()))
}

/// Says how many lines were left out.
pub fn more_lines(number: u64) -> String {
    paint(format!("{INDENT}… {}", count(number, "more line")), DIM)
}

/// How many of `total` lines to show. A note on one line would take as much space as the line.
pub fn lines_to_show(total: usize, most: usize) -> usize {
    if total.saturating_sub(1) <= most {
        total
    } else {
        most
    }
}

/// The first lines of a file, and how many more there are.
pub fn excerpt(page: Page, window: &Window, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let most = lines_to_show(window.total_lines as usize, page.line_limit(most));
    for line in window.lines.iter().take(most) {
        let mut text = escape_lines(&line.bytes).concat();
        if line.cut_after > 0 {
            text.push('…');
        }
        lines.push(indented(page, &text));
    }
    let left_out = window.total_lines.saturating_sub(lines.len() as u64);
    if left_out > 0 {
        lines.push(more_lines(left_out));
    } else if lines.is_empty() {
        lines.push(paint(format!("{INDENT}(empty)"), DIM));
    }
    lines
}

/// The first of some escaped lines. `see_more` tells where to find the rest.
pub fn head(page: Page, text: &[String], most: usize, see_more: Option<&str>) -> Vec<String> {
    let pieces = text
        .iter()
        .flat_map(|line| break_line(line, page.width - 2));
    let mut lines: Vec<String> = pieces.map(|piece| format!("  {piece}")).collect();
    let most = lines_to_show(lines.len(), page.line_limit(most));
    if lines.len() > most {
        let mut note = format!("  … {}", count(lines.len() - most, "more line"));
        if let Some(see_more) = see_more {
            note += &format!("; {see_more}");
        }
        lines.truncate(most);
        lines.push(paint(note, DIM));
    }
    lines
}

/// The first and the last lines of a program's stderr. `command` prints all of it.
///
/// Both ends are kept: a crash is at the end, and a debug print may be anywhere.
pub fn head_and_tail(
    page: Page,
    label: &str,
    stderr: &[u8],
    command: Option<Suggestion>,
) -> Vec<String> {
    const STDERR_LINES: usize = 12;
    let text = without_backtrace(stderr);
    if text.is_empty() {
        return Vec::new();
    }
    let mut lines = page.wrap_in(DIM, "  ", &format!("{label}:"));
    let half = page.line_limit(STDERR_LINES).max(2) / 2;
    let left_out = text.len().saturating_sub(2 * half);
    let mut note = format!("… at least {}", count(left_out, "more line"));
    if let Some(command) = command {
        note += &format!("; `{command}` prints them all");
    }
    let note = page.wrap_in(DIM, INDENT, &note);
    if left_out <= note.len() {
        lines.extend(broken_lines(page, &text));
        return lines;
    }
    lines.extend(broken_lines(page, &text[..half]));
    lines.extend(note);
    lines.extend(broken_lines(page, &text[text.len() - half..]));
    lines
}

/// The lines of `stderr`, less Rust's backtrace and its advice on that. A diagnosis shows the
/// user's own frames.
fn without_backtrace(stderr: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    let mut is_in_backtrace = false;
    for line in stderr
        .trim_ascii_end()
        .split_inclusive(|&byte| byte == b'\n')
    {
        is_in_backtrace = line.trim_ascii_end() == b"stack backtrace:"
            || (is_in_backtrace && line.starts_with(b" "));
        let is_advice = line.starts_with(b"note: ")
            && memmem::find(line, b"run with `RUST_BACKTRACE").is_some();
        let is_leading_blank = lines.is_empty() && line.trim_ascii().is_empty();
        if !is_in_backtrace && !is_advice && !is_leading_blank {
            lines.push(line);
        }
    }
    lines
}

/// Gives each long line up to three rows.
fn broken_lines(page: Page, text: &[&[u8]]) -> Vec<String> {
    let width = page.width - INDENT.len();
    let mut lines = Vec::new();
    for line in text {
        let line = Coloured::new(line);
        let text = cut(&line.text, page.line_limit(3) * width);
        let mut start = 0;
        for piece in break_line(&text, width) {
            lines.push(format!("{INDENT}{}", line.paint(start, piece)));
            start += piece.len();
        }
    }
    lines
}

/// A message's first line, which is our own text.
pub fn first_line(message: &str) -> &str {
    message.split('\n').next().unwrap_or_default()
}

/// A message's other lines, which a program printed.
pub fn other_lines(page: Page, message: &str, most: usize) -> Vec<String> {
    let (_, rest) = message.split_once('\n').unwrap_or_default();
    head(page, &escape_lines(rest), most, None)
}

/// A visualizer's output. `see_more` tells where to find the rest.
pub fn drawing(page: Page, bytes: &[u8], most: usize, see_more: &str) -> Vec<String> {
    let all = bytes.split_inclusive(|&byte| byte == b'\n');
    let total = all.clone().count();
    let shown = all.take(lines_to_show(total, page.line_limit(most)));
    let mut lines: Vec<String> = shown.map(|line| drawing_line(page, line)).collect();
    let left_out = total - lines.len();
    if left_out > 0 {
        let note = format!("… {} of drawing; {see_more}", count(left_out, "more line"));
        lines.extend(page.wrap_in(DIM, "  ", &note));
    }
    lines
}

fn drawing_line(page: Page, line: &[u8]) -> String {
    let line = Coloured::new(line.trim_ascii_end());
    format!("  {}", line.paint(0, prefix(&line.text, page.width - 2)))
}
