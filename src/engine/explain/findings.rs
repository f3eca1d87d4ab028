//! Emits the findings on the failure that the user is shown.

use std::time::Duration;

use anyhow::Result;

use super::diagnosis::diagnose;
use super::hotspots::find_hotspots;
use super::locate::{Place, is_locatable, locate};
use super::slow_test::find_slow_test;
use super::visualizer::{draw_failure, draw_finding};
use crate::engine::context::Context;
use crate::engine::formats::InputFormat;
use crate::engine::judging::Outcome;
use crate::engine::plan::Plan;
use crate::model::{Cancelled, CaseReport, Event, Finding, Profile, Verdict, is_cancelled};

/// Which findings are wanted.
#[derive(Clone, Copy, Default)]
pub struct Explaining {
    /// The wrong or slow test in a case, the line of a crash, and the slow lines.
    pub finds_cause: bool,
    /// The visualizer's drawing.
    pub draws: bool,
}

impl Explaining {
    /// Whether the search for the wrong test of `outcome` will be made, and will be quick.
    pub fn names_test_soon(self, outcome: &Outcome) -> bool {
        const QUICK_RUN: Duration = Duration::from_millis(250);
        let shown = outcome.shown();
        self.finds_cause && shown.is_some_and(|it| is_locatable(it) && it.usage.cpu < QUICK_RUN)
    }
}

/// Emits what can be found out about the case of `outcome` that is shown.
pub fn explain(
    context: Context,
    plan: &Plan,
    outcome: &Outcome,
    wanted: Explaining,
) -> Result<(), Cancelled> {
    let Some(shown) = outcome.shown() else {
        return Ok(());
    };
    let mut failures = Vec::new();
    if shown.verdict.is_failure() {
        failures = outcome.failures();
    }
    let emit = |finding: Option<Finding>| {
        if let Some(finding) = finding {
            let subject = plan.subject();
            context.emit(Event::Finding { subject, finding });
        }
    };
    let mut focus = None;
    if wanted.finds_cause {
        if let Err(error) = InputFormat::written(&plan.problem, None) {
            context.warn(format!("{error:#}"));
        }
        match find_place(context, plan, shown)? {
            Some(place) => {
                emit(Some(place.finding));
                focus = place.focus;
            }
            None => emit(Some(Finding::NoTest)),
        }
        let is_crash = |case: &&CaseReport| case.verdict == Verdict::RuntimeError;
        let failure = failures.iter().copied().find(is_crash).unwrap_or(shown);
        let focus = if failure.name == shown.name {
            focus.as_ref()
        } else {
            None
        };
        let diagnosis = plan.case_of(failure).and_then(|case| {
            diagnose(
                context.silent(),
                plan,
                case,
                focus,
                failure,
                &outcome.inputs,
            )
        });
        emit(ignore_error(diagnosis)?);
        if plan.profile == Profile::Judge
            && let Some(slow) = failures.iter().find(|case| case.computed_too_long())
        {
            emit(slow_lines(context, plan, slow)?);
            emit(slow_test(context, plan, slow)?);
        }
    }
    if wanted.draws && shown.verdict.is_failure() {
        emit(match focus {
            Some(focus) => draw_finding(context, plan, shown.name.clone(), &focus.drawn)?,
            None => draw_failure(context, plan, shown)?,
        });
    }
    Ok(())
}

/// Where `failure` is in its case, if that holds many tests and the place can be found.
pub fn find_place(
    context: Context,
    plan: &Plan,
    failure: &CaseReport,
) -> Result<Option<Place>, Cancelled> {
    ignore_error(locate(context.silent(), plan, failure))
}

/// The test that takes most of the time of the case that `report` is about, if there is one.
pub fn slow_test(
    context: Context,
    plan: &Plan,
    report: &CaseReport,
) -> Result<Option<Finding>, Cancelled> {
    let case = plan.case_of(report);
    ignore_error(case.and_then(|case| find_slow_test(context.silent(), plan, case, report)))
}

/// If they cannot be found, a note says why.
fn slow_lines(
    context: Context,
    plan: &Plan,
    report: &CaseReport,
) -> Result<Option<Finding>, Cancelled> {
    let case = plan.case_of(report);
    match case.and_then(|case| find_hotspots(context.silent(), plan, case)) {
        Ok(hotspots) => Ok(Some(Finding::Hotspots(hotspots))),
        Err(error) if is_cancelled(&error) => Err(Cancelled),
        Err(error) => Ok(Some(Finding::remark(&error))),
    }
}

/// A finding is optional, so an error in looking for it is only logged.
fn ignore_error<T>(finding: Result<Option<T>>) -> Result<Option<T>, Cancelled> {
    match finding {
        Ok(finding) => Ok(finding),
        Err(error) if is_cancelled(&error) => Err(Cancelled),
        Err(error) => {
            log::info!("the failure was not explained: {error:#}");
            Ok(None)
        }
    }
}
