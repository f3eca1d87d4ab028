//! The tables and totals of `list`, `verify`, `test` and `doctor`.

use super::paint::{BOLD, DIM, GREEN, Page, RED, YELLOW, badge, cell, column_width, cut, paint};
use super::quote;
use crate::model::{
    Listed, PracticeState, Skipped, Subject, Tested, Verdict, Verified, show_duration,
};
use crate::text::{count, escape, list};

/// Counts the problems in each state.
pub fn progress(states: &[PracticeState]) -> String {
    let count_of = |wanted| states.iter().filter(|state| **state == wanted).count();
    let solved = count_of(PracticeState::Solved);
    let failing = count_of(PracticeState::Failing);
    let untouched = count_of(PracticeState::Untouched);
    let mut text = format!("{solved} solved, {failing} failing, {untouched} untouched");
    if let undecided @ 1.. = count_of(PracticeState::Undecided) {
        text += &format!(", {undecided} undecided");
    }
    text
}

/// The table of `list`.
pub fn problems(page: Page, rows: &[Listed]) -> Vec<String> {
    let language_width = column_width(rows.iter().map(language), 10);
    let cases_width = column_width(rows.iter().map(|row| count(row.cases, "case")), usize::MAX);
    let fixed_width = 4 + 2 + language_width + 2 + cases_width + 2;
    let lacks = rows.iter().filter_map(|row| row.lack.as_ref());
    let marks_width = lacks.map(|lack| lack.len() + 2).max().unwrap_or(8);
    let widest_name = page.width.saturating_sub(fixed_width + marks_width);
    let name_width = column_width(rows.iter().map(|row| &row.problem), widest_name);

    let mut lines = Vec::new();
    for row in rows {
        lines.push(format!(
            "{} {}  {}  {:>cases_width$}  {}",
            row.verdict.map_or_else(|| paint("-  ", DIM), badge),
            cell(&row.problem, name_width),
            cell(language(row), language_width),
            count(row.cases, "case"),
            marks_and_title(row, page.width.saturating_sub(fixed_width + name_width)),
        ));
        for line in &row.explanation {
            lines.extend(page.wrap_in(DIM, "      ", line));
        }
    }
    let states: Vec<_> = rows.iter().map(|row| row.state).collect();
    lines.extend([String::new(), progress(&states)]);
    lines
}

fn language(row: &Listed) -> &str {
    row.language.as_deref().unwrap_or("-")
}

/// The title gets what the marks leave of `width`.
fn marks_and_title(row: &Listed, width: usize) -> String {
    let mut marks = String::new();
    if let Some(lack) = &row.lack {
        marks += &format!("({lack}) ");
    }
    if row.edited {
        marks += "(edited) ";
    }
    let mut text = paint(&marks, YELLOW);
    if width > marks.len()
        && let Some(title) = &row.title
    {
        text += &paint(cut(&escape(title), width - marks.len()), DIM);
    }
    text
}

/// How many problems were accepted, and which were not.
pub fn results_total(page: Page, results: &[(String, Verdict)]) -> Vec<String> {
    let failing: Vec<String> = results
        .iter()
        .filter(|(_, verdict)| *verdict != Verdict::Accepted)
        .map(|(problem, verdict)| format!("{problem} ({verdict})"))
        .collect();
    let accepted = results.len() - failing.len();
    let problems = count(results.len(), "problem");
    let mut lines = vec![paint(format!("{accepted} of {problems} accepted"), BOLD)];
    if !failing.is_empty() {
        lines.extend(page.wrap("", &format!("not accepted: {}", list(&failing))));
    }
    lines
}

/// The heading of one problem's table in `verify`.
pub fn submissions_heading(page: Page, problem: &str) -> Vec<String> {
    const COLUMNS: &str = "           expected   actual  slowest  submission";
    let mut lines = page.heading(problem, "");
    lines.push(paint(COLUMNS, DIM));
    lines
}

/// A submission's row, with the reason if its verdict is not the expected one.
pub fn submission(page: Page, row: &Verified) -> Vec<String> {
    let mark = if row.matches {
        paint("ok      ", GREEN)
    } else {
        paint("MISMATCH", RED.bold())
    };
    let expected = cell(&cut(&row.expected, 10), 10);
    let actual = badge(row.verdict);
    let slowest = show_duration(row.slowest);
    let score = row.score.map_or(String::new(), |score| format!(" {score}"));
    let name = submission_name(page, &row.subject, &score);
    let mut lines = vec![format!(
        "  {mark} {expected} {actual}    {slowest:>8}  {name}"
    )];
    if !row.matches
        && let Some(message) = &row.message
    {
        lines.extend(submission_message(page, message));
    }
    lines
}

/// The row of a submission that did not run, with the reason.
pub fn skipped(page: Page, row: &Skipped) -> Vec<String> {
    let mark = paint("skipped ", YELLOW);
    let expected = cell(&cut(&row.expected, 10), 10);
    let name = submission_name(page, &row.subject, "");
    let mut lines = vec![format!("  {mark} {expected} -             -  {name}")];
    lines.extend(submission_message(page, &row.reason));
    lines
}

/// The last column, with `score` at its right edge.
fn submission_name(page: Page, subject: &Subject, score: &str) -> String {
    let name = subject.solution.as_deref().unwrap_or_default();
    let name = name.strip_prefix("submissions/").unwrap_or(name);
    cell(name, page.width.saturating_sub(39 + score.len()).max(8)) + score
}

fn submission_message(page: Page, message: &str) -> Vec<String> {
    const MESSAGE_LINES: usize = 6;
    let mut lines = page.wrap_in(DIM, "    ", &cut(quote::first_line(message), 400));
    lines.extend(quote::other_lines(page, message, MESSAGE_LINES));
    lines
}

/// How many submissions got the expected verdict.
pub fn submissions_total(rows: &[Verified], skipped: usize, errors: usize) -> String {
    let matching = rows.iter().filter(|row| row.matches).count();
    let submissions = count(rows.len(), "submission");
    let mut total = format!("{matching} of {submissions} got the expected verdict");
    if skipped > 0 {
        total += &format!("; {skipped} skipped");
    }
    if errors > 0 {
        total += &format!("; {} above", count(errors, "error"));
    }
    paint(total, BOLD)
}

/// Each language's name, with its version or with how to install it.
pub fn toolchains(page: Page, languages: &[(String, Result<String, String>)]) -> Vec<String> {
    let width = column_width(languages.iter().map(|(name, _)| name), 12);
    let indent = " ".repeat(width + 11);
    let mut lines = Vec::new();
    for (name, state) in languages {
        let (mark, text) = match state {
            Ok(version) => (paint("ok     ", GREEN), version),
            Err(advice) => (paint("missing", YELLOW), advice),
        };
        let name = cell(name, width);
        let mut wrapped = page.wrap(&indent, text).into_iter();
        let first = wrapped.next().unwrap_or_default();
        lines.push(format!("{name}  {mark}  {}", first.trim_start()));
        lines.extend(wrapped);
    }
    lines
}

const COLUMN_WIDTH: usize = 19;

/// A column for each solution and a row for each case. Columns that do not fit go in a table below.
pub fn comparison(page: Page, columns: &[Tested]) -> Vec<String> {
    let all_cases = columns.iter().map(|column| column.cases.as_slice());
    let cases = all_cases.max_by_key(|cases| cases.len()).unwrap_or(&[]);
    let mut labels = vec![""];
    labels.extend(cases.iter().map(|case| case.name.as_str()));
    labels.push("verdict");
    let width = column_width(&labels, 24);

    let mut lines = Vec::new();
    for columns in columns.chunks(((page.width - width) / (COLUMN_WIDTH + 2)).max(1)) {
        let mut rows: Vec<String> = labels.iter().map(|label| cell(label, width)).collect();
        for column in columns {
            for (row, text) in rows.iter_mut().zip(column_cells(column, cases.len())) {
                *row += &format!("  {text}");
            }
        }
        rows[0] = paint(&rows[0], BOLD);
        lines.extend(rows);
    }
    lines
}

/// The solution's name, a cell for each of `rows` cases, and the verdict.
fn column_cells(column: &Tested, rows: usize) -> Vec<String> {
    let name = column.subject.solution.as_deref().unwrap_or_default();
    let mut cells = vec![cell(name, COLUMN_WIDTH)];
    for case in &column.cases {
        let time = show_duration(case.usage.cpu);
        let memory = case.usage.memory;
        cells.push(format!("{} {time:>7} {memory:>7}", badge(case.verdict)));
    }
    cells.resize(1 + rows, cell("-", COLUMN_WIDTH));
    cells.push(badge(column.verdict) + &" ".repeat(COLUMN_WIDTH - 3));
    cells
}
