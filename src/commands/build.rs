//! `judge build`.

use anyhow::Result;

use super::driver::with_context;
use crate::cli::Solution;
use crate::engine;
use crate::model::{Profile, Status};
use crate::problem::{find_workspace, select_one};
use crate::report::{Console, Reporter, View};
use crate::text::escape;

/// Builds a solution, and prints only the program's path.
pub fn build(name: Option<&String>, solution: &Solution, profile: Profile) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, name)?.with_solution(solution.path.as_ref());
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        let Some(path) = engine::build(context, &found, profile)? else {
            return Ok(Status::Rejected);
        };
        reporter.finish();
        Console::default().print(&[escape(path.as_os_str().as_encoded_bytes())]);
        Ok(Status::Success)
    })
}
