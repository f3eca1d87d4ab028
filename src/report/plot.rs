//! The bars of `scale`.

use super::paint::{CYAN, DIM, GREEN, Page, badge, paint};
use super::{details, messages};
use crate::model::{CaseReport, Growth, Subject, Summary, show_duration};

/// A row of bars for each case, and the estimate.
pub fn lines(page: Page, cases: &[CaseReport], growth: &Growth) -> Vec<String> {
    // The bars get the width that the numbers and the verdict leave.
    let width = page.width.saturating_sub(41).clamp(6, 60);
    let time_width = width * 2 / 3;
    let time_bars = bars(cases, time_width, |case| case.usage.cpu.as_secs_f64());
    let memory_bars = bars(cases, width / 3, |case| case.usage.memory.0 as f64);

    let heading = format!("  size    input     time {:time_width$}   memory", "");
    let mut lines = vec![paint(heading, DIM)];
    for (index, case) in cases.iter().enumerate() {
        let input = case.generated.unwrap_or_default();
        let mut row = format!(
            "  {:4} {:>8} {:>8} {} {:>8} {} ",
            input.size,
            input.input_bytes,
            show_duration(case.usage.cpu),
            paint(&time_bars[index], GREEN),
            case.usage.memory,
            paint(&memory_bars[index], CYAN),
        );
        if case.verdict.is_failure() {
            row += &badge(case.verdict);
        }
        lines.push(row);
    }
    lines.push(String::new());
    lines.extend(page.wrap("  ", &growth.message));
    lines
}

/// A bar for each case. The largest value fills `width`.
fn bars(cases: &[CaseReport], width: usize, value: fn(&CaseReport) -> f64) -> Vec<String> {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let largest = cases.iter().map(value).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |case| {
        let eighths = ((value(case) / largest * (width * 8) as f64).round() as usize).max(1);
        format!("{:width$}", "█".repeat(eighths / 8) + EIGHTHS[eighths % 8])
    };
    cases.iter().map(bar).collect()
}

/// The stderr of the last run if it failed, and the verdict.
pub fn ending(page: Page, subject: &Subject, last: &CaseReport, summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    if last.verdict.is_failure() {
        lines = details::stderr(page, "stderr", subject, last);
    }
    lines.push(String::new());
    let message = summary.message.as_deref().unwrap_or_default();
    lines.extend(messages::conclusion(page, summary.verdict, message));
    lines
}
