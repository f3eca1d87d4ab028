//! The events that look the same in every command, and need no earlier event to be shown.

use owo_colors::Style;

use super::findings::findings_section;
use super::paint::{DIM, Page, RED, YELLOW, badge, paint};
use super::{check, details, quote};
use crate::model::{Counterexample, Event, Subject, Verdict};
use crate::text::{escape, escape_lines};

/// The lines of such an event.
pub fn lines(page: Page, event: &Event) -> Vec<String> {
    match event {
        Event::Note(message) | Event::Saved(message) | Event::Received { message, .. } => {
            page.wrap("", message)
        }
        Event::Warning(message) => warning(page, message),
        Event::Error(message) => notice(page, "error", RED, message),
        Event::Guess { format, message } => {
            let mut lines = page.wrap("", message);
            for line in escape_lines(format) {
                if line.starts_with('#') {
                    lines.extend(page.wrap("    ", &line));
                } else {
                    lines.push(format!("    {line}"));
                }
            }
            lines
        }
        Event::Listening { port } => {
            let text = format!("listening for Competitive Companion on port {port}");
            page.wrap("", &text)
        }
        Event::Counterexample(found) => counterexample(page, found),
        Event::Survived {
            subject,
            verdict,
            message,
            ..
        } => {
            let mut lines = heading(page, subject);
            lines.extend(conclusion(page, *verdict, message));
            lines
        }
        // `stream` and `screen` show these. They are listed, so that a new event cannot be forgotten.
        Event::Build(_)
        | Event::Case { .. }
        | Event::Group { .. }
        | Event::Result { .. }
        | Event::Verified(_)
        | Event::Skipped(_)
        | Event::Compared(_)
        | Event::Listed(_)
        | Event::Growth { .. }
        | Event::Extreme { .. }
        | Event::Finding { .. }
        | Event::Idle => Vec::new(),
    }
}

/// A warning, after its label.
pub fn warning(page: Page, message: &str) -> Vec<String> {
    notice(page, "warning", YELLOW, message)
}

fn notice(page: Page, label: &str, style: Style, message: &str) -> Vec<String> {
    const QUOTED_LINES: usize = 30;
    let mut lines = page.wrap("", &format!("{label}: {}", quote::first_line(message)));
    lines[0] = lines[0].replacen(label, &paint(label, style.bold()), 1);
    lines.extend(quote::other_lines(page, message, QUOTED_LINES));
    lines
}

/// The problem and its solution.
pub fn heading(page: Page, subject: &Subject) -> Vec<String> {
    let solution = subject.solution.as_deref().unwrap_or_default();
    page.heading(&subject.problem, solution)
}

/// The failure, how it was found, and the command that finds it again.
pub fn counterexample(page: Page, found: &Counterexample) -> Vec<String> {
    let mut lines = heading(page, &found.subject);
    lines.extend(page.section(details::of_case(page, &found.subject, &found.case, None)));
    lines.extend(findings_section(page, &found.subject, &found.findings));
    lines.push(String::new());
    lines.extend(conclusion(page, found.case.verdict, &found.message));
    lines.extend(check::not_checked(page, "    ", &found.not_checked));
    // The command is not wrapped, so that it can be pasted.
    let command = escape(&found.command);
    lines.push(format!("    {} {command}", paint("again:", DIM)));
    lines
}

/// A verdict, followed by a message of any length.
pub fn conclusion(page: Page, verdict: Verdict, message: &str) -> Vec<String> {
    let mut lines = page.wrap("    ", message);
    if let Some(first) = lines.first_mut() {
        *first = format!("{} {}", badge(verdict), first.trim_start());
    }
    lines
}
