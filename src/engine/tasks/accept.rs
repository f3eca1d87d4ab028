//! `accept`: saves what a solution prints as the answers of cases that have none.

use anyhow::{Result, bail, ensure};

use super::load::timed_plan;
use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::judging::Judging;
use crate::engine::plan::Plan;
use crate::engine::solution::{Prepared, Solution};
use crate::model::{CaseReport, Event, Status, Summary, Verdict};
use crate::problem::{Found, NewAnswers, check_unanswered, is_untouched};
use crate::text::shown;

/// With no `case`, it takes each case that has no answer. An output is saved only if nothing is
/// known to be wrong with it.
pub fn accept(context: Context, found: &Found, case: Option<&str>) -> Result<Status> {
    let plan = timed_plan(context, found)?;
    let problem = &plan.problem;
    ensure!(
        !problem.interactive,
        "{} is interactive, so it has no output to save",
        problem.id
    );
    let mut cases = plan.cases.to_vec();
    if let Some(name) = case {
        cases = vec![context.case(problem, name)?];
        check_unanswered(&cases[0])?;
    }
    ensure!(
        !cases.is_empty(),
        "{} has {}",
        problem.id,
        problem.no_cases()
    );
    cases.retain(|case| case.answer.is_none());
    if cases.is_empty() {
        context.note("every case has an answer already, so nothing was saved".to_owned());
        return Ok(Status::Success);
    }
    ensure!(
        !is_untouched(context.workspace, problem, &plan.source),
        "{} is still the template; write your solution there",
        shown(&plan.source.path)
    );
    context.announce(format!("building {}", shown(&plan.source.path)));
    match Solution::prepare(context, &plan.with_cases(&cases)).outcome? {
        Prepared::Ready(solution) => {
            warn_of_failure(context, &plan)?;
            save_outputs(context, &solution)
        }
        Prepared::CompileError(errors) => {
            context.emit(Event::Result {
                subject: plan.subject(),
                summary: Summary::new(Verdict::CompileError, errors),
            });
            Ok(Status::Rejected)
        }
        Prepared::NoHelper(message) => bail!(message),
    }
}

fn warn_of_failure(context: Context, plan: &Plan) -> Result<()> {
    let answered = plan.with_cases(plan.cases.iter().filter(|case| case.answer.is_some()));
    let is_failure = |report: &CaseReport| report.verdict.is_failure();
    let judging = Judging::new(context.silent(), &answered).until(&is_failure);
    if let Some(last) = judging.run()?.cases.last()
        && is_failure(last)
    {
        context.warn(format!(
            "{} gets {} on case {}, so check what is saved",
            shown(&plan.source.path),
            last.verdict,
            last.name
        ));
    }
    Ok(())
}

fn save_outputs(context: Context, solution: &Solution) -> Result<Status> {
    let plan = &solution.plan;
    let mut answers = NewAnswers::new(context.workspace, &plan.problem);
    let mut status = Status::Success;
    let outcome = Slots::new(context.cache()).with(|slot| {
        for case in plan.cases.iter() {
            context.announce(format!("running {}", case.name));
            let report = solution.grade(case, slot, context.cancel)?;
            if report.is_unanswered() {
                answers.add(case, &slot.read(&slot.path(Slot::OUTPUT))?)?;
                continue;
            }
            status = status.max(report.verdict.into());
            context.warn(format!(
                "the output of case {} was not saved, since it gets {}: {}",
                case.name,
                report.verdict,
                report.message.unwrap_or_default()
            ));
        }
        Ok(status)
    });
    for note in answers.confirm()? {
        context.note(note);
    }
    outcome
}
