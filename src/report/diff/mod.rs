//! The answer against the output, from the first difference on.

mod align;
mod draw;

use std::time::{Duration, Instant};

use super::paint::{DIM, GREEN, Page, RED, paint};
use crate::model::{Mismatch, Verdict, Window};
use crate::text::count;
use align::Row;
use draw::Drawer;

const ROWS: usize = 10;
const TIMEOUT: Duration = Duration::from_millis(300);

/// The differing lines, and a legend.
pub fn lines(page: Page, mismatch: &Mismatch, verdict: Verdict) -> Vec<String> {
    let Mismatch { answer, output, .. } = mismatch;
    let deadline = Instant::now() + TIMEOUT;
    let mut rows = align::rows(mismatch, deadline);
    let limit = page.line_limit(ROWS);
    // With few rows, the difference matters more than the lines before it.
    if page.is_cramped() {
        let before = output.focus.min(output.lines.len());
        rows.drain(..before.saturating_sub(limit / 5));
    }
    let left_out = rows.split_off(limit.max(2).min(rows.len()));
    let is_cut = left_out.iter().any(Row::differs) || is_partial(answer) || is_partial(output);
    // After the last difference, one equal row is enough.
    if !page.is_expanded
        && let Some(last) = rows.iter().rposition(Row::differs)
    {
        rows.truncate(last + 2);
    }
    let last_number =
        |window: &Window| window.lines_before + window.lines.len().min(rows.len()) as u64;
    let highest_number = last_number(answer).max(last_number(output));
    let drawer = Drawer {
        page,
        mismatch,
        number_width: highest_number.to_string().len().max(3),
        deadline,
    };
    let mut lines: Vec<String> = rows.iter().flat_map(|row| drawer.draw(row)).collect();
    lines.push(legend(mismatch, is_cut, verdict));
    lines
}

fn is_partial(window: &Window) -> bool {
    (window.lines.len() as u64) < window.total_lines
}

fn legend(mismatch: &Mismatch, is_cut: bool, verdict: Verdict) -> String {
    let is_wrong = verdict.is_failure();
    let expected = mismatch.answer.total_lines;
    let got = mismatch.output.total_lines;
    let mut counts = String::new();
    if expected > 1
        && let Some(differing) = mismatch.differing_lines
    {
        let verb = if differing == 1 { "differs" } else { "differ" };
        counts = format!("   {differing} of {expected} lines {verb}");
    } else if is_wrong && (is_cut || expected != got) {
        counts = format!("   expected {}, got {got}", count(expected, "line"));
    }
    if is_cut {
        counts += "; not all are shown";
    }
    let answer = if is_wrong {
        "- expected"
    } else {
        "- one right answer"
    };
    let signs = format!("{}  {}", paint(answer, RED), paint("+ yours", GREEN));
    format!("  {signs}{}", paint(counts, DIM))
}
