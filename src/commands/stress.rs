//! `judge stress`.

use anyhow::Result;

use super::driver::{for_each, with_context};
use crate::cli::Stress;
use crate::engine::{self, StressOptions};
use crate::model::Status;
use crate::problem::{find_workspace, select};
use crate::report::{Reporter, View};

/// Searches each problem for a counterexample.
pub fn stress(arguments: &Stress) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, arguments.problem.as_slice())?;
    let options = StressOptions {
        format: arguments.format.text.as_deref(),
        brute: arguments.brute.as_deref(),
        profile: arguments.profile,
        case: arguments.case.as_deref(),
        seed: arguments.seed,
        runs: arguments.runs.map(Into::into),
        duration: arguments.duration,
        explains: !arguments.output.json,
    };
    let reporter = Reporter::new(View::Cases, arguments.output.json);
    with_context(&workspace, &reporter, Some(&arguments.jobs), |context| {
        for_each(context, &problems, |found| {
            let found = found.with_solution(arguments.solution.path.as_ref());
            engine::stress(context, &found, options)
        })
    })
}
