//! What is shown of a failure after its verdict.

use super::details;
use super::paint::{BOLD, CYAN, DIM, Page, cell, column_width, cut, paint};
use crate::model::{Diagnosis, Finding, Located};
use crate::text::{count, escape, escape_lines, shown};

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
        Finding::Located(located) => located_lines(page, located),
    }
}

fn located_lines(
    page: Page,
    Located {
        test,
        tests,
        first_line,
        last_line,
        passes_alone,
        path,
        lines: own,
        ..
    }: &Located,
) -> Vec<String> {
    const LINES: usize = 12;
    let place = if first_line == last_line {
        format!("line {first_line}")
    } else {
        format!("lines {first_line}–{last_line}")
    };
    let mut lines = page.wrap_in(
        BOLD,
        "  ",
        &format!("test {test} of {tests}, input {place}"),
    );
    let shown_lines = escape_lines(own)
        .into_iter()
        .take(page.allowance(LINES).max(3));
    let quoted: Vec<String> = shown_lines
        .map(|line| format!("    {}", cut(&line, page.width - 4)))
        .collect();
    let rest = (last_line + 1 - first_line).saturating_sub(quoted.len());
    lines.extend(quoted);
    lines.extend(
        (rest > 0).then(|| paint(format!("    … {}", count(rest as u64, "more line")), DIM)),
    );
    let alone = if *passes_alone {
        "it passes alone, so the solution keeps state between tests"
    } else {
        "it fails alone too"
    };
    lines.extend(page.wrap(
        "  ",
        &if page.is_cramped() {
            alone.to_owned()
        } else {
            format!("{alone}: {}", shown(path))
        },
    ));
    lines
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
