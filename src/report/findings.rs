//! What is shown of a failure after its verdict.

use super::paint::{BOLD, CYAN, DIM, Page, cell, column_width, cut, paint};
use super::{check, quote};
use crate::model::{
    Alone, Diagnosis, Finding, Frame, Hotspots, Located, Subject, TestLines, show_duration,
};
use crate::text::{escape, escape_lines, shown};

const DRAWING_LINES: usize = 100;
const TEST_LINES: usize = 12;
const FRAMES: usize = 5;
const SMALLEST_SHARE: f64 = 0.03;

/// The findings, each as a section of its own.
pub fn findings_section<'a>(
    page: Page,
    subject: &Subject,
    findings: impl IntoIterator<Item = &'a Finding>,
) -> Vec<String> {
    let section = |finding| page.section(finding_lines(page, subject, finding));
    findings.into_iter().flat_map(section).collect()
}

/// One finding, with no blank line before it.
pub fn finding_lines(page: Page, subject: &Subject, finding: &Finding) -> Vec<String> {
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
        Finding::Narrowed(narrowed) => test_lines(page, &narrowed.message, &narrowed.lines),
        Finding::NoTest => Vec::new(),
        Finding::Hotspots(hotspots) => hotspot_lines(page, hotspots),
        Finding::Checked(checked) => check::lines(page, checked),
        Finding::Remark { message } => page.wrap_in(DIM, "  ", message),
    }
}

fn test_lines(page: Page, headline: &str, test: &TestLines) -> Vec<String> {
    let mut lines = page.wrap_in(BOLD, "  ", headline);
    let mut input = escape_lines(&test.text);
    let total = test.last_line + 1 - test.first_line;
    input.truncate(quote::lines_to_show(
        total,
        page.line_limit(TEST_LINES).max(3),
    ));
    lines.extend(input.iter().map(|line| quote::indented(page, line)));
    let left_out = total.saturating_sub(input.len());
    if left_out > 0 {
        lines.push(quote::more_lines(left_out as u64));
    }
    lines
}

fn located_lines(page: Page, located: &Located) -> Vec<String> {
    let test = &located.lines;
    let headline = format!("test {} of {}, {}", test.test, test.tests, test.place());
    let mut lines = test_lines(page, &headline, test);
    let mut conclusion = match located.alone {
        Alone::Fails => "it fails alone too".to_owned(),
        Alone::Passes => "it passes alone".to_owned(),
        Alone::Survives => "it does not crash alone".to_owned(),
        Alone::IsTooSlow => "it exceeds the time limit alone".to_owned(),
        Alone::Takes(time) => format!("it takes {} alone", show_duration(time)),
    };
    if matches!(located.alone, Alone::Passes | Alone::Survives) {
        conclusion += "; perhaps the solution keeps state between tests, or leaves input unread";
    } else if located.rests_on_guess {
        conclusion += ", if the guessed format is right";
    }
    if !page.is_cramped() {
        conclusion += &format!(": {}", shown(&located.path));
    }
    lines.extend(page.wrap("  ", &conclusion));
    lines
}

fn diagnosis_lines(page: Page, subject: &Subject, diagnosis: &Diagnosis) -> Vec<String> {
    let Diagnosis { title, frames, .. } = diagnosis;
    let label = format!("debug prints of {title}");
    let command = subject.run_command(diagnosis.prints_profile, &diagnosis.input_name);
    let mut lines = quote::head_and_tail(page, &label, diagnosis.prints.as_bytes(), command);
    if !frames.is_empty() || diagnosis.cause.is_some() {
        let cause = diagnosis.cause.as_deref().unwrap_or("it crashes");
        let build = if diagnosis.has_checks {
            " with checks"
        } else {
            ""
        };
        let most = page.line_limit(2) * (page.width - 10);
        let headline = cut(&format!("{title}{build}: {cause}"), most);
        lines.extend(page.wrap_in(BOLD, "  ", &headline));
    }
    lines.extend(frame_lines(page, subject, frames));
    lines
}

/// The costliest lines. Those with a tiny share are left out, unless they are the first.
fn hotspot_lines(page: Page, hotspots: &Hotspots) -> Vec<String> {
    let costly = hotspots
        .lines
        .iter()
        .filter(|it| it.share >= SMALLEST_SHARE);
    let count = costly.count().clamp(1, page.line_limit(FRAMES).max(2));
    let shown = Vec::from_iter(hotspots.lines.iter().take(count));
    if shown.is_empty() {
        return page.wrap("  ", &hotspots.message);
    }
    let mut lines = page.wrap_in(BOLD, "  ", &hotspots.message);
    let width = column_width(shown.iter().map(|it| it.frame.place()), page.width / 2);
    for hotspot in shown {
        let place = paint(cell(&hotspot.frame.place(), width), CYAN);
        let source = cut(&escape(&hotspot.frame.source), page.width - width - 12);
        lines.push(format!("    {:>4}  {place}  {source}", hotspot.percent()));
    }
    lines
}

/// The innermost frames. The innermost one in the solution's own file is always among them.
fn frame_lines(page: Page, subject: &Subject, frames: &[Frame]) -> Vec<String> {
    let is_own = |frame: &Frame| Some(&frame.file) == subject.solution.as_ref();
    let own = frames.iter().position(is_own).unwrap_or(0);
    let mut most = page.line_limit(FRAMES).max(2);
    if own >= most {
        most -= 1;
    }
    let places = Vec::from_iter(frames.iter().map(Frame::place));
    let width = column_width(&places, page.width / 2);
    let row = |index: usize| {
        let source = cut(&escape(&frames[index].source), page.width - width - 6);
        format!("    {}  {source}", paint(cell(&places[index], width), CYAN))
    };
    let indexes = Vec::from_iter(0..frames.len());
    let is_shown = |index: usize| index < most || index == own;
    let mut lines = Vec::new();
    for run in indexes.chunk_by(|&left, &right| is_shown(left) == is_shown(right)) {
        // A note on one frame would take as much space as the frame.
        if is_shown(run[0]) || run.len() == 1 {
            lines.extend(run.iter().copied().map(row));
        } else {
            lines.push(paint(format!("    … {} more frames", run.len()), DIM));
        }
    }
    lines
}
