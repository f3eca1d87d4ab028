//! `judge accept`.

use anyhow::Result;

use super::driver::with_context;
use crate::cli::Accept;
use crate::engine;
use crate::model::Status;
use crate::problem::{find_workspace, select_one};
use crate::report::{Reporter, View};

/// Saves the solution's output as the answer of each case that has none.
pub fn accept(arguments: &Accept) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, arguments.problem.as_ref())?;
    let found = found.with_solution(arguments.solution.path.as_ref());
    let reporter = Reporter::new(View::Cases, false);
    with_context(&workspace, &reporter, None, |context| {
        engine::accept(context, &found, arguments.case.as_deref())
    })
}
