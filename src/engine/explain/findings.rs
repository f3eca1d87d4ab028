//! Emits the findings on the failure that the user is shown.

use anyhow::Result;

use super::diagnosis::diagnose;
use super::locate::locate;
use super::visualizer::{DrawnFiles, draw_failure, draw_finding};
use crate::engine::context::Context;
use crate::engine::formats::InputFormat;
use crate::engine::judging::Outcome;
use crate::engine::plan::Plan;
use crate::model::{Cancelled, Data, Event, Finding, Located, Verdict, is_cancelled};

/// Which findings are wanted.
#[derive(Clone, Copy, Default)]
pub struct Explaining {
    /// The wrong test in a case, and the line of a crash.
    pub finds_cause: bool,
    /// The visualizer's drawing.
    pub draws: bool,
}

/// Emits what can be found out about the failures of `outcome`.
pub fn explain(
    context: Context,
    plan: &Plan,
    outcome: &Outcome,
    wanted: Explaining,
) -> Result<(), Cancelled> {
    let failures = outcome.failures();
    let Some(&shown) = failures.first() else {
        return Ok(());
    };
    let emit = |finding: Option<Finding>| {
        if let Some(finding) = finding {
            let subject = plan.subject();
            context.emit(Event::Finding { subject, finding });
        }
    };
    let mut located = None;
    if wanted.finds_cause {
        if let Err(error) = InputFormat::written(&plan.problem, None) {
            context.warn(format!("{error:#}"));
        }
        located = ignore_error(locate(context.silent(), plan, shown))?;
        emit(located.clone().map(Finding::Located));

        let crash = failures
            .iter()
            .find(|case| case.verdict == Verdict::RuntimeError);
        let failure = crash.unwrap_or(&shown);
        let diagnosis = plan
            .case_of(failure)
            .and_then(|case| diagnose(context.silent(), plan, case, failure, &outcome.inputs));
        emit(ignore_error(diagnosis)?);
    }
    if wanted.draws {
        emit(match located {
            Some(located) => draw_test(context, plan, located)?,
            None => draw_failure(context, plan, shown)?,
        });
    }
    Ok(())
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

/// A drawing of the wrong test alone.
fn draw_test(context: Context, plan: &Plan, test: Located) -> Result<Option<Finding>, Cancelled> {
    let files = DrawnFiles {
        input: Data::File(test.path),
        output: Data::Bytes(test.output.into()),
        answer: Data::Bytes(test.answer.into()),
    };
    draw_finding(context, plan, test.case, &files)
}
