//! `judge hotspots`.

use anyhow::Result;

use super::driver::with_context;
use crate::cli::Hotspots;
use crate::engine;
use crate::model::Status;
use crate::problem::{find_workspace, select_one};
use crate::report::{Reporter, View};

/// Shows the lines that take the time on one case.
pub fn hotspots(arguments: &Hotspots) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, arguments.problem.as_ref())?;
    let found = found.with_solution(arguments.solution.path.as_ref());
    let reporter = Reporter::new(View::Cases, arguments.output.json);
    with_context(&workspace, &reporter, None, |context| {
        engine::hotspots(context, &found, arguments.case.as_deref())
    })
}
