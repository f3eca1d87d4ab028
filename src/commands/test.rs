//! `judge test`.

use std::path::PathBuf;

use anyhow::Result;

use super::driver::{for_each, with_context};
use crate::cli::Test;
use crate::engine::{self, Context, Explaining, TestOptions};
use crate::model::Status;
use crate::problem::{Found, find_workspace, select};
use crate::report::{Reporter, View};

/// Judges each problem once.
pub fn test(arguments: &Test) -> Result<Status> {
    let workspace = find_workspace()?;
    let mut problems = select(&workspace, &arguments.problems)?;
    if problems.iter().any(|found| !found.pairing.is_extra) {
        problems.retain(|found| found.is_named || !found.pairing.is_extra);
    }
    let reporter = Reporter::new(View::Cases, arguments.output.json);
    with_context(&workspace, &reporter, Some(&arguments.jobs), |context| {
        let status = for_each(context, &problems, |found| {
            test_problem(context, found, arguments, problems.len() == 1)
        })?;
        engine::describe_problems(context, &problems);
        Ok(status)
    })
}

fn test_problem(
    context: Context,
    found: &Found,
    arguments: &Test,
    is_alone: bool,
) -> Result<Status> {
    let options = TestOptions {
        profile: arguments.profile,
        case: arguments.case.as_deref(),
        focus: None,
        fail_fast: arguments.fail_fast,
        with_draft: false,
        explaining: Explaining {
            finds_cause: is_alone,
            draws: !arguments.output.json,
        },
        // An archive may hold hundreds of programs with no cases.
        always_builds: found.is_named || is_alone || found.stem().is_none(),
    };
    let solutions = solutions(context, found, arguments);
    if solutions.len() > 1 {
        return Ok(engine::test_each(context, found, &solutions, options)?);
    }
    Ok(engine::test(
        context,
        &found.with_solution(solutions.first()),
        options,
    )?)
}

/// The sources to judge. An empty list means the problem's own.
fn solutions(context: Context, found: &Found, arguments: &Test) -> Vec<PathBuf> {
    let has_choice = found.solution.is_some() || found.pairing.default.is_some();
    if !arguments.solution.is_empty() || (has_choice && !arguments.all_solutions) {
        return arguments.solution.clone();
    }
    match found.load(context.workspace) {
        Ok(problem) if arguments.all_solutions || !problem.has_default => problem
            .solutions
            .into_iter()
            .map(|source| source.path)
            .collect(),
        // If the problem cannot be read, the run says why.
        _ => Vec::new(),
    }
}
