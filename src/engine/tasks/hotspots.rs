//! `hotspots`: the lines that take the time on one case.

use anyhow::{Context as _, Result, bail};

use super::load::timed_plan;
use crate::engine::context::Context;
use crate::engine::explain::{check_can_sample, find_hotspots, slow_test};
use crate::engine::judging::Judging;
use crate::model::{CaseReport, Event, Finding, Status, Verdict};
use crate::problem::Found;

/// With no `case`, it takes the first that exceeds the time limit, or else the slowest.
pub fn hotspots(context: Context, found: &Found, case: Option<&str>) -> Result<Status> {
    let mut plan = timed_plan(context, found)?;
    check_can_sample(&plan)?;
    if let Some(name) = case {
        plan = plan.with_cases([&context.case(&plan.problem, name)?]);
    }
    context.announce("timing the solution".to_owned());
    let is_too_slow = |report: &CaseReport| report.verdict == Verdict::TimeLimit;
    let outcome = Judging::new(context.silent(), &plan)
        .until(&is_too_slow)
        .run()?;
    let subject = plan.subject();
    let summary = outcome.summary;
    if summary.verdict == Verdict::CompileError {
        context.emit(Event::Result { subject, summary });
        return Ok(Status::Rejected);
    }
    let reports = outcome.cases.iter();
    let slowest = reports.max_by_key(|report| (is_too_slow(report), report.usage.cpu));
    let slowest = slowest.with_context(|| summary.message.unwrap_or_default())?;
    if slowest.verdict == Verdict::JudgeError {
        bail!(slowest.named_message());
    }

    let case = plan.case_of(slowest)?;
    let mut hotspots = find_hotspots(context.silent(), &plan, case)?;
    if hotspots.lines.is_empty() && !is_too_slow(slowest) {
        let command = subject.target.command("check");
        hotspots.message += &format!("; `{command}` tries the largest inputs");
    }
    let emit = |finding| {
        let subject = subject.clone();
        context.emit(Event::Finding { subject, finding });
    };
    emit(Finding::Hotspots(hotspots));
    if let Some(finding) = slow_test(context, &plan, slowest)? {
        emit(finding);
    }
    Ok(Status::Success)
}
