//! Lays out a Markdown table.

use pulldown_cmark::Alignment;
use textwrap::core::display_width;

use crate::report::paint::{DIM, paint, wrapping};

/// A table whose cells are escaped and coloured. The first row is the heading.
#[derive(Default)]
pub struct Table {
    pub alignments: Vec<Alignment>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// The table within `width`. A cell that is too wide is wrapped.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let widths = self.column_widths(width);
        let mut lines = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            lines.extend(self.row_lines(row, &widths));
            if index == 0 {
                let rules: Vec<String> = widths.iter().map(|&width| "─".repeat(width)).collect();
                lines.push(paint(rules.join("─┼─"), DIM));
            }
        }
        lines
    }

    /// Narrows the widest column, until the table fits.
    fn column_widths(&self, width: usize) -> Vec<usize> {
        let mut widths = vec![1; self.alignments.len()];
        for row in &self.rows {
            for (column, cell) in widths.iter_mut().zip(row) {
                let widest = cell.lines().map(display_width).max().unwrap_or(0);
                *column = widest.min(width).max(*column);
            }
        }
        let available = width.saturating_sub(3 * widths.len().saturating_sub(1));
        let mut total: usize = widths.iter().sum();
        while total > available
            && let Some(widest @ 3..) = widths.iter_mut().max()
        {
            *widest -= 1;
            total -= 1;
        }
        widths
    }

    fn row_lines(&self, row: &[String], widths: &[usize]) -> Vec<String> {
        let mut cells = Vec::new();
        for (cell, &width) in row.iter().zip(widths) {
            cells.push(textwrap::wrap(cell, wrapping(width)));
        }
        let mut lines = Vec::new();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut parts = Vec::new();
            for (column, cell) in cells.iter().enumerate() {
                let text = cell.get(line).map_or("", AsRef::as_ref);
                parts.push(pad(text, widths[column], self.alignments[column]));
            }
            lines.push(parts.join(&paint(" │ ", DIM)));
        }
        lines
    }
}

fn pad(text: &str, width: usize, alignment: Alignment) -> String {
    let spare = width.saturating_sub(display_width(text));
    let left = match alignment {
        Alignment::None | Alignment::Left => 0,
        Alignment::Center => spare / 2,
        Alignment::Right => spare,
    };
    " ".repeat(left) + text + &" ".repeat(spare - left)
}
