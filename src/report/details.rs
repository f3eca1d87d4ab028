//! What is shown of one case beyond its row: the difference, the input, and what was said.

use std::path::Path;

use super::diff;
use super::paint::{BOLD, CYAN, DIM, Page, YELLOW, cut, fold, paint, start_of, width_of};
use crate::check;
use crate::model::{CaseReport, Evidence, Mismatch, Speaker, Transcript, Verdict, Window};
use crate::text::{count, escape_lines, keep_colours, shown};

const MESSAGE_LINES: usize = 12;
const INPUT_LINES: usize = 12;
/// Of an input that is too long to show whole.
const GLIMPSE_LINES: usize = 4;
const OUTPUT_LINES: usize = 20;
const STDERR_LINES: usize = 12;
/// Of a dialogue.
const CLOSING_LINES: usize = 12;

const INDENT: &str = "    ";

/// All that is shown of a failure, but its drawing.
pub fn of_case(page: Page, report: &CaseReport) -> Vec<String> {
    let mut lines = headline(page, report);
    if let Some(evidence) = &report.evidence {
        lines.extend(of_evidence(page, report.verdict, evidence));
    }
    if let Some(hint) = &report.hint {
        lines.extend(page.wrap_in(
            YELLOW,
            "  ",
            &format!("hint: it passes with `{hint}` in {}", shown(&hint.file)),
        ));
    }
    lines.extend(stderr(page, "stderr", report));
    lines
}

/// The case's name, and its message.
pub fn headline(page: Page, report: &CaseReport) -> Vec<String> {
    let message = report.message.as_deref().unwrap_or_default();
    let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
    let mut lines = page.wrap_in(BOLD, "  ", &cut(&format!("{}: {first}", report.name), 600));
    lines.extend(quote(
        page,
        &escape_lines(rest),
        MESSAGE_LINES,
        "--json has them all",
    ));
    lines
}

fn of_evidence(page: Page, verdict: Verdict, evidence: &Evidence) -> Vec<String> {
    let mut lines = Vec::new();
    match (&evidence.transcript, &evidence.mismatch) {
        (Some(said), _) => lines.extend(dialogue(page, said)),
        (None, Some(mismatch)) => {
            let whole = page
                .is_expanded
                .then(|| whole_mismatch(evidence, mismatch))
                .flatten();
            lines.extend(diff::lines(page, whole.as_ref().unwrap_or(mismatch)));
            if !page.is_cramped() {
                lines.extend(page.wrap_in(
                    DIM,
                    "  ",
                    &format!("output: {}", shown(&evidence.output_path)),
                ));
            }
        }
        (None, None) if evidence.output.total_lines > 0 || verdict == Verdict::NotJudged => {
            let most = if verdict == Verdict::NotJudged {
                OUTPUT_LINES
            } else {
                GLIMPSE_LINES
            };
            lines.extend(file(
                page,
                "output",
                &evidence.output_path,
                &evidence.output,
                most,
            ));
        }
        (None, None) => {}
    }

    let is_short = evidence.input.total_lines <= INPUT_LINES as u64;
    lines.extend(file(
        page,
        "input",
        &evidence.input_path,
        &evidence.input,
        if is_short { INPUT_LINES } else { GLIMPSE_LINES },
    ));
    lines
}

fn whole_mismatch(evidence: &Evidence, mismatch: &Mismatch) -> Option<Mismatch> {
    Some(Mismatch {
        position: mismatch.position,
        in_space: mismatch.in_space,
        differing_lines: mismatch.differing_lines,
        answer: check::widen(evidence.answer_path.as_ref()?, &mismatch.answer).ok()?,
        output: check::widen(&evidence.output_path, &mismatch.output).ok()?,
    })
}

fn file(page: Page, label: &str, path: &Path, window: &Window, most: usize) -> Vec<String> {
    let whole = page
        .is_expanded
        .then(|| check::widen(path, window).ok())
        .flatten();
    let mut lines = page.wrap_in(DIM, "  ", &format!("{label}: {}", shown(path)));
    lines.extend(excerpt(page, whole.as_ref().unwrap_or(window), most));
    lines
}

/// The first lines of a file, and how many more there are.
pub fn excerpt(page: Page, window: &Window, most: usize) -> Vec<String> {
    let room = page.width - INDENT.len();
    let shown = window.lines.iter().take(page.allowance(most));
    let mut lines: Vec<String> = shown
        .map(|line| {
            let text =
                escape_lines(&line.bytes).concat() + if line.cut_after > 0 { "…" } else { "" };
            format!("{INDENT}{}", cut(&text, room))
        })
        .collect();
    match window.total_lines.saturating_sub(lines.len() as u64) {
        0 if lines.is_empty() => lines.push(paint(format!("{INDENT}(empty)"), DIM)),
        0 => {}
        more => lines.push(paint(
            format!("{INDENT}… {}", count(more, "more line")),
            DIM,
        )),
    }
    lines
}

/// A crash is at the end of stderr, and a debugging print may be anywhere, so both ends stay.
pub fn stderr(page: Page, label: &str, report: &CaseReport) -> Vec<String> {
    both_ends(
        page,
        label,
        &report.stderr.bytes(),
        &format!("judge run --case {}", report.name),
    )
}

/// The first and the last lines of what a program said. `command` prints all of it.
pub fn both_ends(page: Page, label: &str, said: &[u8], command: &str) -> Vec<String> {
    let mut said = escape_lines(said.trim_ascii_end());
    said.retain(|line| !line.starts_with("note: run with `RUST_BACKTRACE"));
    let said = &said[said.iter().take_while(|line| line.is_empty()).count()..];
    if said.is_empty() {
        return Vec::new();
    }
    let room = page.width - INDENT.len();
    let draw = |said: &[String]| -> Vec<String> {
        let kept: Vec<String> = said
            .iter()
            .map(|line| cut(line, page.allowance(3) * room))
            .collect();
        kept.iter()
            .flat_map(|line| fold(line, room))
            .map(|piece| format!("{INDENT}{piece}"))
            .collect()
    };
    let mut lines = page.wrap_in(DIM, "  ", &format!("{label}:"));
    let most = page.allowance(STDERR_LINES).max(2);
    if said.len() <= most {
        lines.extend(draw(said));
    } else {
        lines.extend(draw(&said[..most / 2]));
        let note = format!(
            "… {} or more; `{command}` prints them all",
            count(said.len() - most, "line")
        );
        lines.extend(page.wrap_in(DIM, INDENT, &note));
        lines.extend(draw(&said[said.len() - most / 2..]));
    }
    lines
}

/// The start of what a program said. `whereabouts` tells where the rest is.
pub fn quote(page: Page, said: &[String], most: usize, whereabouts: &str) -> Vec<String> {
    let pieces: Vec<&str> = said
        .iter()
        .flat_map(|line| fold(line, page.width - 2))
        .collect();
    let most = page.allowance(most);
    let mut lines: Vec<String> = pieces
        .iter()
        .take(most)
        .map(|piece| format!("  {piece}"))
        .collect();
    if pieces.len() > most {
        lines.push(paint(
            format!(
                "  … {}; {whereabouts}",
                count(pieces.len() - most, "more line")
            ),
            DIM,
        ));
    }
    lines
}

fn dialogue(page: Page, dialogue: &Transcript) -> Vec<String> {
    let draw = |(speaker, said): &(Speaker, Vec<u8>)| {
        let text = cut(&escape_lines(said).concat(), page.width - INDENT.len() - 2);
        match speaker {
            Speaker::Solution => format!("{INDENT}> {text}"),
            Speaker::Interactor => paint(format!("{INDENT}< {text}"), CYAN),
        }
    };
    let (said, opening) = (dialogue.lines.iter(), Transcript::OPENING_LINES);
    let skipped = said
        .len()
        .saturating_sub(opening + page.allowance(CLOSING_LINES));
    let mut lines = vec![paint("  dialogue (< interactor, > yours):", DIM)];
    lines.extend(said.clone().take(opening).map(draw));
    match dialogue.left_out + skipped as u64 {
        0 if dialogue.lines.is_empty() => {
            lines.push(paint(format!("{INDENT}(nothing was said)"), DIM))
        }
        0 => {}
        more => lines.push(paint(
            format!("{INDENT}… {}", count(more, "more line")),
            DIM,
        )),
    }
    lines.extend(said.skip(opening + skipped).map(draw));
    lines
}

/// A visualizer's colours pass, and end with each line.
pub fn drawing(page: Page, bytes: &[u8], most: usize, whereabouts: &str) -> Vec<String> {
    let all: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let most = page.allowance(most);
    let draw = |line: &&[u8]| {
        let (mut text, mut room) = ("  ".to_owned(), page.width - 2);
        let pieces = keep_colours(line.trim_ascii_end());
        for (is_colour, piece) in &pieces {
            let kept = if *is_colour {
                piece
            } else {
                start_of(piece, room)
            };
            room -= if *is_colour { 0 } else { width_of(kept) };
            text += kept;
            if kept.len() < piece.len() {
                break;
            }
        }
        text + if pieces.iter().any(|piece| piece.0) {
            "\x1b[0m"
        } else {
            ""
        }
    };
    let mut lines: Vec<String> = all.iter().take(most).map(draw).collect();
    if all.len() > most {
        let note = format!(
            "… {} of drawing; {whereabouts}",
            count(all.len() - most, "more line")
        );
        lines.extend(page.wrap_in(DIM, "  ", &note));
    }
    lines
}
