//! `judge debug`.

use anyhow::Result;

use super::driver::with_context;
use crate::cli::Solution;
use crate::engine;
use crate::model::Status;
use crate::problem::{find_workspace, select_one};
use crate::report::{Reporter, View};

/// Opens a case in a debugger.
pub fn debug(name: Option<&String>, case: Option<&str>, solution: &Solution) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, name)?.with_solution(solution.path.as_ref());
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        engine::debug(context, &found, case, || reporter.finish())
    })
}
