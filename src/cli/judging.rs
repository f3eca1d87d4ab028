//! The commands that run solutions.

use anyhow::{Result, ensure};

use super::arguments::{Jobs, Output, Run, Solution, Stress, Test};
use super::driver::{for_each, with_context};
use crate::config::Workspace;
use crate::engine::{self, ByHand};
use crate::model::{Event, Status};
use crate::problem::{select, select_one};
use crate::report::{Reporter, View};
use crate::text::list;
use crate::{editor, stress};

pub fn test(arguments: &Test) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = select(&workspace, &arguments.problems)?;
    let options = engine::Options {
        solution: arguments.solution.path.as_deref(),
        case: arguments.case.as_deref(),
        fail_fast: arguments.fail_fast,
        draws: !arguments.output.json,
        ..engine::Options::new(arguments.profile)
    };
    let reporter = Reporter::new(View::Cases, arguments.output.json);
    with_context(&workspace, &reporter, Some(&arguments.jobs), |context| {
        let status = for_each(context, &problems, |context, found| {
            Ok(engine::test(context, found, options)?)
        })?;
        editor::update(context, &problems);
        Ok(status)
    })
}

pub fn verify(names: &[String], jobs: &Jobs, output: &Output) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = select(&workspace, names)?;
    let advice = "put programs in submissions/accepted/, submissions/wrong_answer/ and so on";
    with_context(
        &workspace,
        &Reporter::new(View::Submissions, output.json),
        Some(jobs),
        |context| {
            let mut without = Vec::new();
            let status = for_each(context, &problems, |context, found| {
                let status = engine::verify(context, found.load(&workspace)?)?;
                without.extend(status.is_none().then(|| found.id.clone()));
                Ok(status.unwrap_or(Status::Success))
            })?;
            let complaint = format!("no submissions to verify in {}; {advice}", list(&without));
            ensure!(without.len() < problems.len(), complaint);
            if !without.is_empty() {
                context.warn(complaint);
            }
            Ok(status)
        },
    )
}

pub fn stress(arguments: &Stress) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = select(&workspace, arguments.problem.as_slice())?;
    let options = stress::Options {
        solution: arguments.solution.path.as_deref(),
        seed: arguments.seed,
        runs: arguments.runs.map(Into::into),
        duration: arguments.duration,
        draws: !arguments.output.json,
    };
    with_context(
        &workspace,
        &Reporter::new(View::Cases, arguments.output.json),
        Some(&arguments.jobs),
        |context| {
            for_each(context, &problems, |context, found| {
                stress::stress(context, found, options)
            })
        },
    )
}

pub fn scale(name: Option<String>, solution: &Solution, output: &Output) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = select(&workspace, name.as_slice())?;
    with_context(
        &workspace,
        &Reporter::new(View::Cases, output.json),
        None,
        |context| {
            for_each(context, &problems, |context, found| {
                stress::scale(
                    context,
                    found.load_with(&workspace, solution.path.as_deref())?,
                )
            })
        },
    )
}

pub fn run(arguments: &Run) -> Result<Status> {
    let workspace = Workspace::find()?;
    let found = select_one(&workspace, arguments.problem.as_ref())?;
    let problem = found.load_with(&workspace, arguments.solution.path.as_deref())?;
    let by_hand = ByHand {
        problem: &problem,
        source: problem.required_solution()?,
        case: arguments
            .case
            .as_deref()
            .map(|name| problem.case(name))
            .transpose()?,
        profile: arguments.profile,
        has_time_limit: !arguments.no_time_limit && problem.calibration.is_none(),
    };
    let reporter = Reporter::new(View::Cases, false);
    with_context(&workspace, &reporter, None, |context| {
        let Some((verdict, message)) = by_hand.run(context, || reporter.finish())? else {
            return Ok(Status::Success);
        };
        (context.emit)(Event::Error(format!("{verdict}: {message}")));
        Ok(Status::Rejected)
    })
}
