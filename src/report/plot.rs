//! The bars of `scale`.

use super::paint::{CYAN, DIM, GREEN, Page, badge, paint};
use super::{block, details};
use crate::model::{CaseReport, GeneratedInput, Growth, Summary, show_duration};

/// A row of bars for each case, and the estimate.
pub fn lines(page: Page, cases: &[CaseReport], growth: &Growth) -> Vec<String> {
    // What the figures and the verdict leave is split two to one.
    let room = page.width.saturating_sub(41).clamp(6, 60);
    let (time_room, memory_room) = (room * 2 / 3, room / 3);
    let most =
        |figure: fn(&CaseReport) -> f64| cases.iter().map(figure).fold(f64::MIN_POSITIVE, f64::max);
    let time: fn(&CaseReport) -> f64 = |case| case.usage.cpu.as_secs_f64();
    let memory: fn(&CaseReport) -> f64 = |case| case.usage.memory.0 as f64;

    let mut lines = vec![paint(
        format!("  size    input     time {:time_room$}   memory", ""),
        DIM,
    )];
    for case in cases {
        let GeneratedInput {
            size,
            input_bytes: bytes,
        } = case.generated.unwrap_or_default();
        lines.push(format!(
            "  {size:4} {bytes:>8} {:>8} {} {:>8} {} {}",
            show_duration(case.usage.cpu),
            paint(bar(time(case) / most(time), time_room), GREEN),
            case.usage.memory,
            paint(bar(memory(case) / most(memory), memory_room), CYAN),
            if case.verdict.is_failure() {
                badge(case.verdict)
            } else {
                String::new()
            },
        ));
    }
    lines.push(String::new());
    lines.extend(page.wrap("  ", &growth.message));
    lines
}

fn bar(share: f64, width: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((share * (width * 8) as f64).round() as usize).max(1);
    format!("{:width$}", "█".repeat(eighths / 8) + EIGHTHS[eighths % 8])
}

/// The verdict, and what a failed run said.
pub fn ending(page: Page, last: &CaseReport, summary: &Summary) -> Vec<String> {
    let said = if last.verdict.is_failure() {
        details::stderr(page, "stderr", last)
    } else {
        Vec::new()
    };
    let verdict = block::conclusion(
        page,
        summary.verdict,
        summary.message.as_deref().unwrap_or_default(),
    );
    [said, vec![String::new()], verdict].concat()
}
