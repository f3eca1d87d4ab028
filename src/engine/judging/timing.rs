//! When a `TLE` is believed.

use anyhow::Result;

use super::context::Context;
use super::faults;
use super::parallel::Workers;
use crate::model::{Cancel, CaseReport, Verdict};

/// What has run beside a case.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    pub workers: &'a Workers,
    /// Stops a draft build that is being judged at the same time.
    pub draft: Option<&'a Cancel>,
}

/// Runs a case again on its own if its `TLE` may be a false alarm; `None` if there is no need.
///
/// Programs that run side by side slow each other. The first `TLE` decides a verdict, so it is
/// always checked; a later one only if it was near.
pub fn time_alone<T>(
    context: Context,
    report: &CaseReport,
    is_first: bool,
    Neighbours { workers, draft }: Neighbours,
    rerun: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let (used, limit) = (report.usage.cpu, report.limits.time);
    let is_near = limit / 10 < used && used < faults::cpu_bound(limit);
    let had_company = workers.are_several() || draft.is_some_and(|draft| !draft.is_cancelled());
    if report.verdict != Verdict::TimeLimit || !had_company || !(is_first || is_near) {
        return Ok(None);
    }
    context.announce(format!("timing {} alone", report.name));
    draft.inspect(|draft| draft.cancel());
    workers.alone(rerun).map(Some)
}
