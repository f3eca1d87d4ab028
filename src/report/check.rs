//! The result of `check`.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::paint::{DIM, GREEN, Page, YELLOW, badge, paint};
use super::quote::lines_to_show;
use crate::model::{CheckRow, Checked};
use crate::text::escape;

/// The indent of a row's text.
const INDENT: &str = "       ";
const ROWS: usize = 12;

/// The rows, and then what they do not prove.
pub fn lines(page: Page, checked: &Checked) -> Vec<String> {
    let shown = lines_to_show(checked.rows.len(), page.line_limit(ROWS).max(2));
    let rows = &checked.rows[..shown];
    // The outcomes share a column, as far as they fit beside their inputs.
    let fits =
        |row: &&CheckRow| INDENT.len() + row.inputs.width() + 3 + row.outcome.width() <= page.width;
    let column = rows.iter().filter(fits).map(|row| row.inputs.width()).max();
    let mut lines = Vec::new();
    for row in rows {
        lines.extend(row_lines(page, row, column.unwrap_or(0)));
    }
    if checked.rows.len() > shown {
        lines.push(paint(
            format!("  …    {} more", checked.rows.len() - shown),
            DIM,
        ));
    }
    // After a failure they matter more, since the input may be to blame.
    let style = if checked.verdict.is_failure() {
        Style::new()
    } else {
        DIM
    };
    lines.extend(page.wrap_in(style, "  ", &checked.notes.join("; ")));
    lines.extend(not_checked(page, "  ", &checked.not_checked));
    if let Some(command) = &checked.command {
        // It is not wrapped, so that it can be pasted.
        lines.push(format!("  {} {}", paint("next:", DIM), escape(command)));
    }
    lines
}

/// The conditions of the statement that a generated input may break.
pub fn not_checked(page: Page, indent: &str, conditions: &[String]) -> Vec<String> {
    let wrap = |condition| page.wrap(indent, &format!("not checked: {condition}"));
    conditions.iter().flat_map(wrap).collect()
}

fn row_lines(page: Page, row: &CheckRow, column: usize) -> Vec<String> {
    let inputs = escape(&row.inputs);
    let outcome = escape(&row.outcome);
    let room = page
        .width
        .saturating_sub(INDENT.len() + 3 + outcome.width());
    let mut lines = page.wrap(INDENT, &row.inputs);
    if inputs.width() <= room {
        let padding = " ".repeat(column.min(room).saturating_sub(inputs.width()));
        lines = vec![format!("{INDENT}{inputs}{padding}   {outcome}")];
    } else {
        lines.extend(page.wrap(&format!("{INDENT}  "), &row.outcome));
    }
    let label = if row.verdict.is_failure() {
        badge(row.verdict) + " "
    } else if row.is_near_limit {
        paint("near", YELLOW.bold())
    } else {
        paint("ok  ", GREEN.bold())
    };
    lines[0] = format!("  {label} {}", lines[0].trim_start());
    lines
}
