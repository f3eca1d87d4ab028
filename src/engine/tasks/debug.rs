//! `debug`: opens a case in a debugger.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::load::timed_plan;
use super::run::build_runner;
use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::judging::Judging;
use crate::engine::plan::Plan;
use crate::language::DEBUGGER_INPUT;
use crate::model::{Profile, Status, Verdict};
use crate::problem::{Case, Found};
use crate::process::run_in_terminal;

/// With no `case`, it opens the smallest case that fails, or else the first.
/// `free_terminal` is called just before the debugger starts.
pub fn debug(
    context: Context,
    found: &Found,
    case: Option<&str>,
    free_terminal: impl FnOnce(),
) -> Result<Status> {
    let mut plan = timed_plan(context, found)?;
    ensure!(
        !plan.problem.interactive,
        "{} is interactive, so it has no input to debug on; try `{}`",
        plan.problem.id,
        plan.subject()
            .target
            .command("run")
            .option("--profile", "debug")
    );
    if let Some(name) = case {
        plan = plan.with_cases([&context.case(&plan.problem, name)?]);
    }
    let (case, failure) = choose_case(context, &plan)?;
    let plan = plan.with_profile(Profile::Debug);
    let Some(runner) = build_runner(context.for_one_build(), &plan)? else {
        return Ok(Status::Rejected);
    };
    context.note(match failure {
        Some(verdict) => format!("debugging {}, which gets {verdict}", case.name),
        None => format!("debugging {}, which does not fail", case.name),
    });
    Slots::new(context.cache()).with(|slot| {
        let input = slot.clean(&case.input, "input")?;
        let mut request = runner.request(case, Some(&input), plan.limits(case), slot)?;
        fs::copy(&input, Path::new(&request.folder).join(DEBUGGER_INPUT))
            .with_context(|| context.cache().cannot_write())?;
        let will_crash = failure == Some(Verdict::RuntimeError);
        runner.program.debug(&mut request, will_crash)?;
        free_terminal();
        run_in_terminal(request)?;
        Ok(Status::Success)
    })
}

/// The case, and its verdict if it fails.
fn choose_case<'a>(context: Context, plan: &'a Plan) -> Result<(&'a Case, Option<Verdict>)> {
    let first = plan
        .cases
        .first()
        .with_context(|| plan.problem.no_cases())?;
    let outcome = Judging::new(context.silent(), plan).run()?;
    match outcome.failures().first() {
        Some(failure) => Ok((plan.case_of(failure)?, Some(failure.verdict))),
        None => Ok((first, None)),
    }
}
