//! Sums up the runs of a check in a few rows.

use std::cmp::Reverse;

use super::runs::Tried;
use crate::engine::explain::OwnSources;
use crate::language::brief_cause;
use crate::model::{CaseReport, CheckRow, Hotspot, Verdict, show_duration};
use crate::text::count;

/// Failures are listed in this order. A crash has the clearest cause.
const WORST_FIRST: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::WrongAnswer,
    Verdict::Presentation,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
];

/// The inputs of a check, sorted by what happened on them.
pub struct Rows<'a> {
    /// The worst first.
    pub failed: Vec<(&'a Tried, &'a CaseReport)>,
    /// The slowest first.
    pub near_limit: Vec<&'a Tried>,
    passed: Vec<&'a Tried>,
}

impl<'a> Rows<'a> {
    pub fn of(all: &'a [Tried]) -> Self {
        let mut rows = Self {
            failed: Vec::new(),
            near_limit: Vec::new(),
            passed: Vec::new(),
        };
        for tried in all {
            match tried.failure() {
                Some(report) => rows.failed.push((tried, report)),
                None if tried.is_slow() || tried.is_heavy() => rows.near_limit.push(tried),
                None => rows.passed.push(tried),
            }
        }
        let rank = |verdict| WORST_FIRST.iter().position(|&it| it == verdict);
        rows.failed.sort_by_key(|(_, report)| rank(report.verdict));
        let near_limit = &mut rows.near_limit;
        near_limit.sort_by_key(|tried| Reverse(tried.optimised.usage.cpu));
        rows
    }

    /// The first input that exceeds the time limit.
    pub fn first_too_slow(&self) -> Option<&'a Tried> {
        let mut failed = self.failed.iter();
        let (tried, _) = failed.find(|(_, report)| report.verdict == Verdict::TimeLimit)?;
        Some(tried)
    }

    /// `hotspot` is the costliest line on the `first_too_slow` input.
    pub fn describe(&self, sources: &OwnSources, mut hotspot: Option<&Hotspot>) -> Vec<CheckRow> {
        let mut groups: Vec<(CheckRow, usize)> = Vec::new();
        for &(tried, report) in &self.failed {
            let verdict = report.verdict;
            let mut outcome = cause(report, sources);
            if let Some(line) = hotspot.take_if(|_| verdict == Verdict::TimeLimit) {
                outcome = format!("{} of the time at {}", line.percent(), line.frame.place());
            }
            let is_same = |row: &CheckRow| verdict != Verdict::TimeLimit && row.outcome == outcome;
            match groups.iter_mut().find(|(row, _)| is_same(row)) {
                Some((_, others)) => *others += 1,
                None => groups.push((row(verdict, tried.description.clone(), outcome), 0)),
            }
        }
        let mut rows = Vec::new();
        for (first, others) in groups {
            let verdict = first.verdict;
            rows.push(first);
            if others > 0 {
                rows.push(row(
                    verdict,
                    count(others, "other shape"),
                    "the same".to_owned(),
                ));
            }
        }
        if let [first, others @ ..] = &self.near_limit[..] {
            rows.push(near_limit_row(first.description.clone(), &[first]));
            if !others.is_empty() {
                rows.push(near_limit_row(count(others.len(), "other shape"), others));
            }
        }
        if !self.passed.is_empty() {
            let inputs = match &self.passed[..] {
                [only] => only.description.clone(),
                all if rows.is_empty() => count(all.len(), "shape"),
                all => count(all.len(), "other shape"),
            };
            rows.push(row(Verdict::Accepted, inputs, cost(&self.passed)));
        }
        rows
    }
}

/// A row that is not about being near a limit.
pub fn row(verdict: Verdict, inputs: String, outcome: String) -> CheckRow {
    CheckRow {
        verdict,
        is_near_limit: false,
        inputs,
        outcome,
    }
}

fn near_limit_row(inputs: String, runs: &[&Tried]) -> CheckRow {
    CheckRow {
        is_near_limit: true,
        ..row(Verdict::Accepted, inputs, cost(runs))
    }
}

/// The most that any of `runs` used.
fn cost(runs: &[&Tried]) -> String {
    let usages = runs.iter().map(|tried| tried.optimised.usage);
    let time = usages.clone().map(|it| it.cpu).max().unwrap_or_default();
    let memory = usages.map(|it| it.memory).max().unwrap_or_default();
    let limits = runs[0].optimised.limits;
    let mut text = format!(
        "{} of {}, {memory}",
        show_duration(time),
        show_duration(limits.time)
    );
    if runs.len() > 1 {
        text.insert_str(0, "slowest ");
    }
    if runs.iter().any(|tried| tried.is_heavy()) {
        text += &format!(" of {}", limits.memory);
    }
    text
}

/// What went wrong, in a few words that are the same for the same fault.
pub fn cause(report: &CaseReport, sources: &OwnSources) -> String {
    let message = report.message.as_deref().unwrap_or_default();
    let message = message.lines().next().unwrap_or_default();
    match report.verdict {
        Verdict::RuntimeError => {}
        Verdict::MemoryLimit => return format!("over {} of memory", report.limits.memory),
        Verdict::TimeLimit if report.computed_too_long() => {
            return format!("over {}", show_duration(report.limits.time));
        }
        _ => return format!("{message:.200}"),
    }
    let stderr = report.stderr.text();
    let cause = match message.split_once(": ") {
        Some((start @ "stack overflow", _)) => start.to_owned(),
        _ => brief_cause(&stderr).unwrap_or_else(|| message.to_owned()),
    };
    match sources.frames_in(&stderr).first() {
        Some(frame) => format!("{cause:.100} at {}", frame.place()),
        None => format!("{cause:.200}"),
    }
}
