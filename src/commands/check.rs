//! `judge check`.

use anyhow::Result;

use super::driver::{for_each, with_context};
use crate::cli::Check;
use crate::engine::{self, CheckOptions};
use crate::model::Status;
use crate::problem::{find_workspace, select};
use crate::report::{Reporter, View};

/// Tries each problem's solution at its limits.
pub fn check(arguments: &Check) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, arguments.problem.as_slice())?;
    let options = CheckOptions {
        format: arguments.format.text.as_deref(),
        duration: arguments.duration,
        gives_result: true,
    };
    let reporter = Reporter::new(View::Checks, arguments.output.json);
    with_context(&workspace, &reporter, None, |context| {
        for_each(context, &problems, |found| {
            let found = found.with_solution(arguments.solution.path.as_ref());
            engine::check(context, &found, options)
        })
    })
}
