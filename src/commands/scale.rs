//! `judge scale`.

use anyhow::Result;

use super::driver::{for_each, with_context};
use crate::cli::{FormatFlag, Output, Solution};
use crate::engine;
use crate::model::Status;
use crate::problem::{find_workspace, select};
use crate::report::{Reporter, View};

/// Plots each problem's cost against its input's size.
pub fn scale(
    name: Option<String>,
    format: &FormatFlag,
    solution: &Solution,
    output: &Output,
) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, name.as_slice())?;
    let reporter = Reporter::new(View::Cases, output.json);
    with_context(&workspace, &reporter, None, |context| {
        for_each(context, &problems, |found| {
            let found = found.with_solution(solution.path.as_ref());
            engine::scale(context, &found, format.text.as_deref())
        })
    })
}
