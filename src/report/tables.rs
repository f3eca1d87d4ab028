//! The rows of `list`, `verify` and `doctor`.

use super::details;
use super::paint::{BOLD, DIM, GREEN, Page, RED, YELLOW, badge, cell, column_width, cut, paint};
use crate::model::{
    CaseReport, Listed, PracticeState, Skipped, Subject, Verdict, Verified, show_duration,
};
use crate::text::{count, escape, escape_lines};

/// How the problems with these last verdicts stand.
pub fn progress(verdicts: &[Option<Verdict>]) -> String {
    let [solved, failing, untouched] = [
        PracticeState::Solved,
        PracticeState::Failing,
        PracticeState::Untouched,
    ]
    .map(|standing| {
        verdicts
            .iter()
            .filter(|last| PracticeState::after(**last) == standing)
            .count()
    });
    format!("{solved} solved, {failing} failing, {untouched} untouched")
}

/// The table of `list`.
pub fn problems(page: Page, rows: &[Listed]) -> Vec<String> {
    let languages = column_width(
        rows.iter()
            .map(|row| row.language.as_deref().unwrap_or("-")),
        10,
    );
    let cases = rows
        .iter()
        .map(|row| count(row.cases, "case").len())
        .max()
        .unwrap_or(0);
    let fixed = 4 + 2 + languages + 2 + cases + 2;
    let names = column_width(
        rows.iter().map(|row| row.problem.as_str()),
        page.width.saturating_sub(
            fixed
                + rows
                    .iter()
                    .filter_map(|row| row.lack.as_ref())
                    .map(|lack| lack.len() + 2)
                    .max()
                    .unwrap_or(8),
        ),
    );
    let line = |row: &Listed| {
        let room = page.width.saturating_sub(fixed + names);
        let marks = row
            .lack
            .as_deref()
            .into_iter()
            .chain(row.edited.then_some("edited"));
        let edited: String = marks.map(|mark| format!("({mark}) ")).collect();
        let title = cut(
            &escape(row.title.as_deref().unwrap_or_default()),
            room.saturating_sub(edited.len()).max(1),
        );
        format!(
            "{} {}  {}  {:>cases$}  {}{}",
            row.verdict.map_or_else(|| paint("-  ", DIM), badge),
            cell(&row.problem, names),
            cell(row.language.as_deref().unwrap_or("-"), languages),
            count(row.cases, "case"),
            paint(&edited, YELLOW),
            if room > edited.len() {
                paint(title, DIM)
            } else {
                String::new()
            },
        )
    };
    let total = progress(&Vec::from_iter(rows.iter().map(|row| row.verdict)));
    rows.iter()
        .flat_map(|row| {
            [line(row)].into_iter().chain(
                row.explanation
                    .iter()
                    .flat_map(|line| page.wrap_in(DIM, "      ", line)),
            )
        })
        .chain([String::new(), total])
        .collect()
}

/// The heading of the table of `verify`.
pub fn submissions_heading() -> String {
    paint("           expected   actual  slowest  submission", DIM)
}

/// One row of it, and why the row does not match.
pub fn submission(page: Page, row: &Verified) -> Vec<String> {
    let mark = if row.matches {
        paint("ok      ", GREEN)
    } else {
        paint("MISMATCH", RED.bold())
    };
    let result = format!(
        "{}    {:>8}",
        badge(row.verdict),
        show_duration(row.slowest)
    );
    let score = row
        .score
        .map(|score| format!(" {score}"))
        .unwrap_or_default();
    let mut lines = vec![submission_row(
        page,
        &mark,
        &row.subject,
        &row.expected,
        &result,
        &score,
    )];
    if !row.matches
        && let Some(message) = &row.message
    {
        lines.extend(submission_message(page, message));
    }
    lines
}

/// The row of a submission that did not run, and why.
pub fn skipped(page: Page, row: &Skipped) -> Vec<String> {
    let mark = paint("skipped ", YELLOW);
    let result = format!("-      {:>8}", "-");
    let mut lines = vec![submission_row(
        page,
        &mark,
        &row.subject,
        &row.expected,
        &result,
        "",
    )];
    lines.extend(submission_message(page, &row.reason));
    lines
}

fn submission_row(
    page: Page,
    mark: &str,
    subject: &Subject,
    expected: &str,
    result: &str,
    score: &str,
) -> String {
    let name = subject.solution.as_deref().unwrap_or_default();
    let name = name.strip_prefix("submissions/").unwrap_or(name);
    let room = page.width.saturating_sub(39 + score.len()).max(8);
    let expected = cell(&cut(expected, 10), 10);
    format!("  {mark} {expected} {result}  {}{score}", cell(name, room))
}

fn submission_message(page: Page, message: &str) -> Vec<String> {
    const MESSAGE_LINES: usize = 6;
    let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
    let mut lines = page.wrap_in(DIM, "    ", &cut(first, 400));
    lines.extend(details::quote(
        page,
        &escape_lines(rest),
        MESSAGE_LINES,
        "--json has them all",
    ));
    lines
}

/// How many matched.
pub fn submissions_total(rows: &[Verified], skipped: usize) -> String {
    let matching = rows.iter().filter(|row| row.matches).count();
    let mut total = format!(
        "{matching} of {} got the expected verdict",
        count(rows.len(), "submission")
    );
    if skipped > 0 {
        total += &format!("; {skipped} skipped");
    }
    paint(total, BOLD)
}

/// Each language's name, with its version or with how to get it.
pub fn toolchains(page: Page, languages: &[(String, Result<String, String>)]) -> Vec<String> {
    let width = column_width(languages.iter().map(|(name, _)| name.as_str()), 12);
    let indent = " ".repeat(width + 11);
    let mut lines = Vec::new();
    for (name, state) in languages {
        let (mark, text) = match state {
            Ok(version) => (paint("ok     ", GREEN), version),
            Err(advice) => (paint("missing", YELLOW), advice),
        };
        let mut wrapped = page.wrap(&indent, text).into_iter();
        lines.push(format!(
            "{}  {mark}  {}",
            cell(name, width),
            wrapped.next().unwrap_or_default().trim_start()
        ));
        lines.extend(wrapped);
    }
    lines
}

/// Solutions against cases, with time and memory. Solutions that do not fit go in a table below.
pub fn comparison(page: Page, columns: &[(Subject, Verdict, Vec<CaseReport>)]) -> Vec<String> {
    const CELL: usize = 19;
    let names = columns
        .iter()
        .map(|(_, _, cases)| cases)
        .max_by_key(|cases| cases.len());
    let names: Vec<&str> = names
        .into_iter()
        .flatten()
        .map(|case| case.name.as_str())
        .collect();
    let width = column_width(names.iter().copied().chain(["verdict"]), 24);
    let mut lines = Vec::new();
    for columns in columns.chunks(((page.width - width) / (CELL + 2)).max(1)) {
        let row = |first: &str, of: &dyn Fn(&Column) -> String| {
            columns.iter().fold(cell(first, width), |line, column| {
                format!("{line}  {}", of(column))
            })
        };
        lines.push(paint(
            row("", &|(subject, ..)| {
                cell(subject.solution.as_deref().unwrap_or_default(), CELL)
            }),
            BOLD,
        ));
        lines.extend(names.iter().enumerate().map(|(place, name)| {
            row(name, &|(_, _, cases)| match cases.get(place) {
                Some(case) => format!(
                    "{} {:>7} {:>7}",
                    badge(case.verdict),
                    show_duration(case.usage.cpu),
                    case.usage.memory
                ),
                None => cell("-", CELL),
            })
        }));
        lines.push(row("verdict", &|(_, verdict, _)| {
            badge(*verdict) + &" ".repeat(CELL - 3)
        }));
    }
    lines
}

/// One solution among those that are compared.
type Column = (Subject, Verdict, Vec<CaseReport>);
