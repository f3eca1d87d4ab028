//! `judge test`.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;

use super::driver::{describe_problems, for_each, with_context};
use crate::cli::Test;
use crate::config::Workspace;
use crate::engine::{self, Context};
use crate::model::{CaseReport, Event, Status, lock};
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
        let status = for_each(context, &problems, |context, found| {
            let options = engine::Options {
                case: arguments.case.as_deref(),
                fail_fast: arguments.fail_fast,
                visualize: !arguments.output.json,
                explains: problems.len() == 1,
                // An archive may hold hundreds of programs with no cases.
                always_builds: found.is_named || problems.len() == 1 || found.stem().is_none(),
                ..engine::Options::new(arguments.profile)
            };
            match solutions(&workspace, found, arguments).as_slice() {
                several @ [_, _, ..] => compare(context, found, several, options),
                one => Ok(engine::test(
                    context,
                    found,
                    engine::Options {
                        solution: one.first().map(PathBuf::as_path),
                        ..options
                    },
                )?),
            }
        })?;
        describe_problems(context, &problems);
        Ok(status)
    })
}

/// The sources to judge. None means the problem's own.
fn solutions(workspace: &Workspace, found: &Found, arguments: &Test) -> Vec<PathBuf> {
    let wants_each =
        arguments.all_solutions || (found.solution.is_none() && found.pairing.default.is_none());
    if !arguments.solution.is_empty() || !wants_each {
        return arguments.solution.clone();
    }
    // If it cannot be read, the run says why.
    let problem = found
        .load(workspace)
        .ok()
        .filter(|problem| arguments.all_solutions || !problem.has_default);
    problem
        .into_iter()
        .flat_map(|problem| problem.solutions)
        .map(|source| source.path)
        .collect()
}

/// Judges each of `solutions`, and then sets them side by side.
fn compare(
    context: Context,
    found: &Found,
    solutions: &[PathBuf],
    options: engine::Options,
) -> Result<Status> {
    let (mut worst, mut columns) = (Status::Success, Vec::new());
    for solution in solutions {
        let column = Mutex::new((None, Vec::new()));
        let emit = |event: Event| {
            match &event {
                Event::Case { report, .. } => lock(&column).1.push(CaseReport {
                    evidence: None,
                    ..*report.clone()
                }),
                Event::Result { subject, summary } => {
                    lock(&column).0 = Some((subject.clone(), summary.verdict))
                }
                _ => {}
            }
            (context.emit)(event);
        };
        worst = worst.max(engine::test(
            Context {
                emit: &emit,
                ..context
            },
            found,
            engine::Options {
                solution: Some(solution),
                explains: false,
                ..options
            },
        )?);
        let (result, cases) = std::mem::take(&mut *lock(&column));
        columns.extend(result.map(|(subject, verdict)| (subject, verdict, cases)));
    }
    (context.emit)(Event::Compared(columns));
    Ok(worst)
}
