//! When a `TLE` is believed. Programs that run at the same time slow each other down.

use crate::engine::parallel::Workers;
use crate::engine::solution::cpu_bound;
use crate::model::{Cancel, CaseReport, Verdict};

/// What has run at the same time as a case.
#[derive(Clone, Copy)]
pub struct Company<'a> {
    pub workers: &'a Workers,
    /// Is cancelled once a draft build is no longer being judged.
    pub draft: Option<&'a Cancel>,
}

/// Whether a `TLE` may be a false alarm, so that the case must run again alone.
/// The first `TLE` decides a verdict, so it is always checked; a later one only if it was close.
pub fn should_time_alone(report: &CaseReport, is_first: bool, company: Company) -> bool {
    let used = report.usage.cpu;
    let limit = report.limits.time;
    let is_close = limit / 10 < used && used < cpu_bound(limit);
    let had_company =
        company.workers.are_several() || company.draft.is_some_and(|draft| !draft.is_cancelled());
    report.verdict == Verdict::TimeLimit && had_company && (is_first || is_close)
}
