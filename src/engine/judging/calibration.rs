//! The time limit of a package that states none: a multiple of the time of the jury's solutions.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::cases::Judging;
use crate::engine::context::Context;
use crate::engine::plan::{Plan, Purpose};
use crate::language::MissingTool;
use crate::model::{CaseReport, Verdict, show_duration};
use crate::problem::{Case, Expectation, Problem, Submission, submissions};

/// What the jury's solutions get for each case while the limit is unknown.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// A problem's time limit.
#[derive(Clone, Copy)]
pub struct TimeLimit {
    pub time: Duration,
    /// If the limit was measured: the factor by which a too slow submission must exceed it.
    pub slow_margin: Option<f64>,
}

/// The limit that the problem states, or else the one that is measured.
pub fn time_limit(context: Context, problem: &Arc<Problem>) -> Result<TimeLimit> {
    let stated = TimeLimit {
        time: problem.settings.limits.time,
        slow_margin: None,
    };
    let Some(calibration) = problem.calibration else {
        return Ok(stated);
    };
    let mut slowest = None;
    for mut submission in submissions(problem)? {
        submission.expectations.retain(|expectation| {
            expectation.bounds_from_below()
                && (calibration.margin.is_some() || expectation.is_right())
        });
        slowest = slowest.max(slowest_case(context, problem, submission)?);
    }
    let Some(slowest) = slowest else {
        context.warn(format!(
            "{} states no time limit, and has no accepted submission to measure one from; using {}. \
             Set `time_limit` in its problem.toml",
            problem.id,
            show_duration(stated.time)
        ));
        return Ok(stated);
    };
    let needed = slowest.mul_f64(calibration.multiplier);
    let steps = needed.div_duration_f64(calibration.step).ceil().max(1.0);
    Ok(TimeLimit {
        time: calibration.step.mul_f64(steps),
        slow_margin: calibration.margin,
    })
}

/// Why a measurement gave no time. Neither is stored in the cache, since the cause may go away.
enum Unmeasured {
    /// The submission did not run as it should, or its language is not installed.
    Unusable,
    Error(anyhow::Error),
}

/// A submission's longest time on the cases that its expectations cover. `None` if it has no usable time.
fn slowest_case(
    context: Context,
    problem: &Arc<Problem>,
    submission: Submission,
) -> Result<Option<Duration>> {
    let Ok(source) = submission.source else {
        return Ok(None);
    };
    let expectations = submission.expectations;
    // The user's own cases must not change the jury's limit.
    let own_cases = problem.cases_folder();
    let is_measured = |case: &&Case| {
        !case.files().any(|path| path.starts_with(&own_cases))
            && expectations
                .iter()
                .any(|expectation| expectation.covers(case))
    };
    let mut plan = Plan::new(problem, source).with_cases(problem.cases.iter().filter(is_measured));
    if plan.cases.is_empty() {
        return Ok(None);
    }
    plan.purpose = Purpose::Calibration;
    plan.time_limit = MEASURING_LIMIT;
    let must_pass = expectations.iter().all(Expectation::is_right);
    let names: Vec<OsString> = plan.files().into_iter().map(OsString::from).collect();
    let key = (
        "slowest case",
        plan.source.path.as_os_str(),
        must_pass,
        names,
    );
    let cache = context.cache();
    match cache.remember(&key, || plan.files(), || measure(context, &plan, must_pass)) {
        Ok(time) => Ok(time),
        Err(Unmeasured::Unusable) => Ok(None),
        Err(Unmeasured::Error(error)) => Err(error),
    }
}

fn measure(context: Context, plan: &Plan, must_pass: bool) -> Result<Option<Duration>, Unmeasured> {
    let name = plan.problem.name_of(&plan.source);
    context.announce(format!("measuring the time limit with {name}"));
    let is_unusable = |report: &CaseReport| {
        matches!(report.verdict, Verdict::TimeLimit | Verdict::JudgeError)
            || (must_pass && report.verdict.is_failure())
    };
    let cases = match Judging::new(context.silent(), plan)
        .until(&is_unusable)
        .run()
    {
        Ok(outcome) => outcome.cases,
        Err(error) if error.is::<MissingTool>() => return Err(Unmeasured::Unusable),
        Err(error) => return Err(Unmeasured::Error(error)),
    };
    match cases.iter().map(|case| case.usage.cpu).max() {
        // This is stored: the program itself is the cause, and a minute is too long to wait twice.
        Some(slowest) if slowest >= MEASURING_LIMIT => Ok(None),
        Some(slowest) if !cases.iter().any(is_unusable) => Ok(Some(slowest)),
        _ => Err(Unmeasured::Unusable),
    }
}
