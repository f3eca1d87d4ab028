//! What is shown of a failure after its verdict.

use super::details;
use super::paint::{BOLD, CYAN, Page, cell, column_width, cut, paint};
use crate::model::{Diagnosis, Finding};
use crate::text::escape;

const DRAWING_LINES: usize = 100;
const FRAMES: usize = 5;

/// The lines of one finding.
pub fn finding_lines(page: Page, finding: &Finding) -> Vec<String> {
    match finding {
        // A part of a drawing is worth less than what it would push off the screen.
        Finding::Drawing { .. } if page.is_cramped() => Vec::new(),
        Finding::Drawing { case, bytes } => details::drawing(
            page,
            bytes,
            DRAWING_LINES,
            &format!("`judge show --case {case}` draws the case"),
        ),
        Finding::Diagnosis(diagnosis) => diagnosis_lines(page, diagnosis),
    }
}

fn diagnosis_lines(
    page: Page,
    Diagnosis {
        case,
        cause,
        prints,
        frames,
        ..
    }: &Diagnosis,
) -> Vec<String> {
    let mut lines = details::both_ends(
        page,
        &format!("debug prints of {case}"),
        prints.as_bytes(),
        &format!("judge run --profile debug --case {case}"),
    );
    if !frames.is_empty() || cause.is_some() {
        let headline = cut(
            &format!(
                "{case} with checks: {}",
                cause.as_deref().unwrap_or("it crashes")
            ),
            page.allowance(2) * (page.width - 10),
        );
        lines.extend(page.wrap_in(BOLD, "  ", &headline));
    }
    let places: Vec<String> = frames
        .iter()
        .take(page.allowance(FRAMES).max(2))
        .map(|frame| format!("{}:{}", frame.file, frame.line))
        .collect();
    let width = column_width(places.iter().map(String::as_str), page.width / 2);
    lines.extend(places.iter().zip(frames).map(|(place, frame)| {
        format!(
            "    {}  {}",
            paint(cell(place, width), CYAN),
            cut(&escape(&frame.source), page.width - width - 6)
        )
    }));
    lines
}
