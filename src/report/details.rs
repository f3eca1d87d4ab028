//! What is shown of one case below the rows: the difference, the input and stderr.

use std::path::Path;

use super::findings::finding_lines;
use super::paint::{BOLD, CYAN, DIM, Page, YELLOW, cut, paint};
use super::quote::INDENT;
use super::{diff, quote};
use crate::check::widen;
use crate::model::{
    CaseReport, Evidence, Finding, ManyAnswers, Mismatch, Profile, Speaker, Subject, Transcript,
    Verdict, Window,
};
use crate::text::{escape, escape_lines, shown};

const MESSAGE_LINES: usize = 12;
const INPUT_LINES: usize = 12;
const OUTPUT_LINES: usize = 20;
/// For a long input, and for the output of a failure that has no diff.
const PREVIEW_LINES: usize = 4;
/// The last lines of an interaction.
const CLOSING_LINES: usize = 12;

/// Everything about a case that did not pass, except its findings. One that names a `test` is shown
/// in place of the input's first lines.
pub fn of_case(
    page: Page,
    subject: &Subject,
    report: &CaseReport,
    test: Option<&Finding>,
) -> Vec<String> {
    let message = report.message.as_deref().unwrap_or_default();
    let headline = format!("{}: {}", report.name, quote::first_line(message));
    let mut lines = page.wrap_in(BOLD, "  ", &cut(&headline, 600));
    lines.extend(quote::other_lines(page, message, MESSAGE_LINES));
    if let Some(evidence) = &report.evidence {
        lines.extend(output(page, report.verdict, evidence));
        match test {
            Some(test) => {
                lines.push(path_line("input", &evidence.input_path));
                lines.extend(finding_lines(page, subject, test));
            }
            None => lines.extend(inputs(page, report, evidence)),
        }
    }
    if let Some(hint) = &report.hint {
        let text = format!(
            "hint: it passes with `{hint}` in {}; {}",
            shown(&hint.file),
            hint.condition
        );
        lines.extend(page.wrap_in(YELLOW, "  ", &text));
    }
    if let Some(advice) = &report.many_answers {
        lines.extend(many_answers(page, advice));
    }
    lines.extend(stderr(page, "stderr", subject, report));
    lines
}

/// Most wrong answers have the right shape, so the shape alone gets only a quiet line.
fn many_answers(page: Page, advice: &ManyAnswers) -> Vec<String> {
    let style = if advice.is_in_statement { YELLOW } else { DIM };
    if page.has_keys {
        return page.wrap_in(style, "  ", &advice.with_key());
    }
    page.wrap_in(style, "  ", &advice.to_string())
}

/// How to make the output the answer, if the case has none.
pub fn how_to_accept(page: Page, subject: &Subject, report: &CaseReport) -> Vec<String> {
    if !report.is_unanswered() || report.evidence.is_none() || subject.profile != Profile::Judge {
        return Vec::new();
    }
    let mut how = "press y".to_owned();
    if !page.has_keys {
        let command = subject.target.command("accept");
        how = format!("run `{}`", command.option("--case", &report.name));
    }
    let text = format!("if this output is right, {how} to save it as the answer");
    page.wrap_in(YELLOW, "  ", &text)
}

/// A case's stderr, if it has any.
pub fn stderr(page: Page, label: &str, subject: &Subject, report: &CaseReport) -> Vec<String> {
    let command = subject.run_command(subject.profile, &report.name);
    quote::head_and_tail(page, label, &report.stderr.bytes(), command)
}

/// The interaction, or else the diff, or else the start of the output.
fn output(page: Page, verdict: Verdict, evidence: &Evidence) -> Vec<String> {
    let path = &evidence.output_path;
    if let Some(transcript) = &evidence.transcript {
        interaction(page, transcript)
    } else if let Some(mismatch) = &evidence.mismatch {
        let expanded = expanded_mismatch(page, evidence, mismatch);
        let mut lines = diff::lines(page, expanded.as_ref().unwrap_or(mismatch), verdict);
        if !page.is_cramped() {
            lines.push(path_line("output", path));
        }
        lines
    } else if verdict == Verdict::NotJudged {
        file(page, "output", path, &evidence.output, OUTPUT_LINES)
    } else if evidence.output.total_lines > 0 {
        file(page, "output", path, &evidence.output, PREVIEW_LINES)
    } else {
        Vec::new()
    }
}

/// For an expanded page, reads more of both files, if they still exist.
fn expanded_mismatch(page: Page, evidence: &Evidence, mismatch: &Mismatch) -> Option<Mismatch> {
    if !page.is_expanded {
        return None;
    }
    Some(Mismatch {
        answer: widen(evidence.answer_path.as_ref()?, &mismatch.answer).ok()?,
        output: widen(&evidence.output_path, &mismatch.output).ok()?,
        ..*mismatch
    })
}

/// The input of a later pass comes first. On a small screen, the case's own input is then left out.
fn inputs(page: Page, report: &CaseReport, evidence: &Evidence) -> Vec<String> {
    let mut lines = Vec::new();
    if let (Some(pass), Some(path)) = (report.pass, &evidence.pass_input_path) {
        lines = input(
            page,
            &format!("input of pass {pass}"),
            path,
            &evidence.pass_input,
        );
    }
    if lines.is_empty() || !page.is_cramped() {
        lines.extend(input(page, "input", &evidence.input_path, &evidence.input));
    }
    lines
}

fn input(page: Page, label: &str, path: &Path, window: &Window) -> Vec<String> {
    let is_short = window.total_lines <= INPUT_LINES as u64;
    let most = if is_short { INPUT_LINES } else { PREVIEW_LINES };
    file(page, label, path, window, most)
}

/// It is not wrapped: a long path needs two rows anyway.
fn path_line(label: &str, path: &Path) -> String {
    paint(format!("  {label}: {}", escape(shown(path))), DIM)
}

fn file(page: Page, label: &str, path: &Path, window: &Window, most: usize) -> Vec<String> {
    let mut lines = vec![path_line(label, path)];
    if page.is_expanded
        && let Ok(wider) = widen(path, window)
    {
        lines.extend(quote::excerpt(page, &wider, most));
    } else {
        lines.extend(quote::excerpt(page, window, most));
    }
    lines
}

/// The first and the last lines that the solution and the interactor exchanged.
fn interaction(page: Page, transcript: &Transcript) -> Vec<String> {
    let draw = |(speaker, bytes): &(Speaker, Vec<u8>)| {
        let text = cut(&escape_lines(bytes).concat(), page.width - INDENT.len() - 2);
        match speaker {
            Speaker::Solution => format!("{INDENT}> {text}"),
            Speaker::Interactor => paint(format!("{INDENT}< {text}"), CYAN),
        }
    };
    let opening = Transcript::OPENING_LINES;
    let most = opening + page.line_limit(CLOSING_LINES);
    let total = transcript.lines.len();
    let skipped = total - quote::lines_to_show(total, most);
    let left_out = transcript.left_out + skipped as u64;

    let mut lines = vec![paint("  interaction (< interactor, > yours):", DIM)];
    lines.extend(transcript.lines.iter().take(opening).map(draw));
    if left_out > 0 {
        lines.push(quote::more_lines(left_out));
    } else if transcript.lines.is_empty() {
        lines.push(paint(format!("{INDENT}(neither side wrote anything)"), DIM));
    }
    lines.extend(transcript.lines.iter().skip(opening + skipped).map(draw));
    lines
}
