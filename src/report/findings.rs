//! What is shown of a failure after its verdict.

use super::paint::{BOLD, CYAN, Page, cell, column_width, cut, paint};
use super::quote;
use crate::model::{Diagnosis, Finding, Located, Profile, Subject};
use crate::text::{escape, escape_lines, shown};

const DRAWING_LINES: usize = 100;
const TEST_LINES: usize = 12;
const FRAMES: usize = 5;

/// The findings, each as a section of its own.
pub fn findings_section(page: Page, subject: &Subject, findings: &[Finding]) -> Vec<String> {
    let section = |finding| page.section(finding_lines(page, subject, finding));
    findings.iter().flat_map(section).collect()
}

fn finding_lines(page: Page, subject: &Subject, finding: &Finding) -> Vec<String> {
    match finding {
        // Part of a drawing is less useful than the lines that it would push off the screen.
        Finding::Drawing { .. } if page.is_cramped() => Vec::new(),
        Finding::Drawing { case, bytes } => {
            let command = subject.target.problem_command("show");
            let see_more = format!("`{}` draws the case", command.option("--case", case));
            quote::drawing(page, bytes, DRAWING_LINES, &see_more)
        }
        Finding::Diagnosis(diagnosis) => diagnosis_lines(page, subject, diagnosis),
        Finding::Located(located) => located_lines(page, located),
    }
}

fn located_lines(page: Page, located: &Located) -> Vec<String> {
    let place = if located.first_line == located.last_line {
        format!("line {}", located.first_line)
    } else {
        format!("lines {}–{}", located.first_line, located.last_line)
    };
    let headline = format!("test {} of {}, input {place}", located.test, located.tests);
    let mut lines = page.wrap_in(BOLD, "  ", &headline);

    let mut input = escape_lines(&located.lines);
    input.truncate(page.line_limit(TEST_LINES).max(3));
    lines.extend(input.iter().map(|line| quote::indented(page, line)));
    let left_out = (located.last_line + 1 - located.first_line).saturating_sub(input.len());
    if left_out > 0 {
        lines.push(quote::more_lines(left_out as u64));
    }

    let mut conclusion = if located.passes_alone {
        "it passes alone, so the solution keeps state between tests".to_owned()
    } else {
        "it fails alone too".to_owned()
    };
    if !page.is_cramped() {
        conclusion += &format!(": {}", shown(&located.path));
    }
    lines.extend(page.wrap("  ", &conclusion));
    lines
}

fn diagnosis_lines(page: Page, subject: &Subject, diagnosis: &Diagnosis) -> Vec<String> {
    let Diagnosis { case, frames, .. } = diagnosis;
    let label = format!("debug prints of {case}");
    let command = subject.run_command(Profile::Debug, case);
    let mut lines = quote::head_and_tail(page, &label, diagnosis.prints.as_bytes(), command);
    if !frames.is_empty() || diagnosis.cause.is_some() {
        let cause = diagnosis.cause.as_deref().unwrap_or("it crashes");
        let most = page.line_limit(2) * (page.width - 10);
        let headline = cut(&format!("{case} with checks: {cause}"), most);
        lines.extend(page.wrap_in(BOLD, "  ", &headline));
    }
    let places: Vec<String> = frames
        .iter()
        .take(page.line_limit(FRAMES).max(2))
        .map(|frame| format!("{}:{}", frame.file, frame.line))
        .collect();
    let width = column_width(&places, page.width / 2);
    for (place, frame) in places.iter().zip(frames) {
        let source = cut(&escape(&frame.source), page.width - width - 6);
        lines.push(format!("    {}  {source}", paint(cell(place, width), CYAN)));
    }
    lines
}
