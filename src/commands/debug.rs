//! `judge debug`.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::driver::{build_solution, with_context};
use crate::cache::Slots;
use crate::cli::Solution;
use crate::engine::{Context, Judging, Runner, Target, prepare};
use crate::language::DEBUGGER_INPUT;
use crate::model::{Event, Profile, Status, Verdict};
use crate::problem::{Found, find_workspace, select_one};
use crate::process::run_in_terminal;
use crate::report::{Reporter, View};

/// Opens a case in a debugger.
pub fn debug(name: Option<&String>, case: Option<&str>, solution: &Solution) -> Result<Status> {
    let workspace = find_workspace()?;
    let mut found = select_one(&workspace, name)?;
    found.solution = solution.path.clone().or(found.solution);
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        debug_problem(context, &found, case, &reporter)
    })
}

/// With no `case`, it opens the smallest that fails, or else the first.
pub fn debug_problem(
    context: Context,
    found: &Found,
    case: Option<&str>,
    reporter: &Reporter,
) -> Result<Status> {
    let mut problem = prepare(context, found, Target::Solution(None))?;
    ensure!(
        !problem.interactive,
        "{} is interactive, so it has no input to debug on; try `judge run --profile debug`",
        problem.id
    );
    if let Some(name) = case {
        problem.cases = vec![problem.case(name)?.clone()];
    }
    let first = problem
        .cases
        .first()
        .with_context(|| problem.no_cases())?
        .name
        .clone();
    let outcome = Judging::new(
        Context {
            emit: &drop,
            ..context
        },
        &problem,
        problem.required_solution()?,
    )
    .run()?;
    let failure = outcome.failures.first();
    problem.serve_local_files();
    let case = problem.case(failure.map_or(&first, |failure| &failure.name))?;
    let Some(program) = build_solution(context.for_one_build(), &problem, Profile::Debug)? else {
        return Ok(Status::Rejected);
    };
    (context.emit)(Event::Note(format!(
        "debugging {}, which {}",
        case.name,
        failure.map_or("does not fail".to_owned(), |failure| format!(
            "gets {}",
            failure.verdict
        ))
    )));
    let runner = Runner {
        problem: &problem,
        program: &program,
        cache: context.cache(),
    };
    Slots::new(runner.cache).with(|slot| {
        let input = slot.clean(&case.input, "input")?;
        let mut request = runner.request(case, Some(&input), runner.limits(case), slot)?;
        fs::copy(&input, Path::new(&request.folder).join(DEBUGGER_INPUT))
            .with_context(|| runner.cache.cannot_write())?;
        program.debug(
            &mut request,
            failure.is_some_and(|failure| failure.verdict == Verdict::RuntimeError),
        )?;
        reporter.finish();
        run_in_terminal(request).map(|_| Status::Success)
    })
}
