//! `debug`: opens a case in a debugger.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::load::timed_plan;
use super::run::build_runner;
use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::explain::find_place;
use crate::engine::judging::Judging;
use crate::engine::plan::Plan;
use crate::language::DEBUGGER_INPUT;
use crate::model::{Data, Profile, Status, Verdict};
use crate::problem::{Case, Found};
use crate::process::run_in_terminal;

/// With no `case`, it opens the smallest case that fails, or else the first. If the wrong test of
/// that case is known, it opens only that test.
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
    let Choice {
        mut case,
        title,
        verdict,
        pass_input,
    } = choose_input(context, &plan)?;
    let plan = plan.with_profile(Profile::Debug);
    let Some(runner) = build_runner(context.for_one_build(), &plan)? else {
        return Ok(Status::Rejected);
    };
    let will_crash = verdict == Verdict::RuntimeError
        || (verdict != Verdict::TimeLimit && fails_a_check(context, &plan, &case)?);
    if let Some(path) = pass_input {
        case.input = Data::File(path);
    }
    context.note(match verdict {
        Verdict::NotJudged => format!("debugging {title}"),
        _ => format!("debugging {title}, which gets {verdict}"),
    });
    Slots::new(context.cache()).with(|slot| {
        let input = slot.clean(&case.input, "input")?;
        let mut request = runner.request(&case, Some(&input), plan.limits(&case), slot)?;
        fs::copy(&input, Path::new(&request.folder).join(DEBUGGER_INPUT))
            .with_context(|| context.cache().cannot_write())?;
        runner.program.debug(&mut request, will_crash)?;
        free_terminal();
        run_in_terminal(request)?;
        Ok(Status::Success)
    })
}

/// Whether the debug build crashes, as it does on an overflow that the judge build hides.
fn fails_a_check(context: Context, plan: &Plan, case: &Case) -> Result<bool> {
    if !plan.has_profile(Profile::Sanitize) {
        return Ok(false);
    }
    let plan = plan.with_cases([case]);
    let outcome = Judging::new(context.silent().for_one_build(), &plan).run()?;
    Ok(outcome.summary.verdict == Verdict::RuntimeError)
}

/// The input to debug on.
struct Choice {
    case: Case,
    title: String,
    /// In the judge build.
    verdict: Verdict,
    /// It takes the place of the case's input, if a later pass fails.
    pass_input: Option<PathBuf>,
}

fn choose_input(context: Context, plan: &Plan) -> Result<Choice> {
    let first = plan
        .cases
        .first()
        .with_context(|| plan.problem.no_cases())?;
    let outcome = Judging::new(context.silent(), plan).run()?;
    let Some(&failure) = outcome.failures().first() else {
        let verdict = outcome.cases.first().map(|report| report.verdict);
        return Ok(Choice {
            case: first.clone(),
            title: first.name.clone(),
            verdict: verdict.unwrap_or(Verdict::NotJudged),
            pass_input: None,
        });
    };
    let mut choice = Choice {
        case: plan.case_of(failure)?.clone(),
        title: failure.name.clone(),
        verdict: failure.verdict,
        pass_input: failure
            .evidence
            .as_ref()
            .and_then(|it| it.pass_input_path.clone()),
    };
    if let Some(pass) = failure.pass {
        choice.title = format!("pass {pass} of case {}", failure.name);
    }
    if let Some(focus) = find_place(context, plan, failure)?.and_then(|place| place.focus) {
        choice.title = format!("{} of case {}", focus.title(), failure.name);
        choice.case = focus.failing;
    }
    Ok(choice)
}
