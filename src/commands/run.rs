//! `judge run`.

use anyhow::Result;

use super::driver::with_context;
use crate::cli::Run;
use crate::engine::{self, RunOptions};
use crate::model::Status;
use crate::problem::{find_workspace, select_one};
use crate::report::{Reporter, View};

/// Runs a solution on a case, or on our stdin.
pub fn run(arguments: &Run) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, arguments.problem.as_ref())?;
    let found = found.with_solution(arguments.solution.path.as_ref());
    let options = RunOptions {
        profile: arguments.profile,
        case: arguments.case.as_deref(),
        has_time_limit: !arguments.no_time_limit,
    };
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        engine::run(context, &found, options, || reporter.finish())
    })
}
