//! `judge build`.

use anyhow::Result;

use super::driver::{build_solution, with_context};
use crate::cli::Solution;
use crate::engine::{Target, prepare};
use crate::model::{Profile, Status};
use crate::problem::{find_workspace, select_one};
use crate::report::{Console, Reporter, View};
use crate::text::escape;

/// Builds a solution, and prints only the program's path.
pub fn build(name: Option<&String>, solution: &Solution, profile: Profile) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, name)?;
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        let problem = prepare(context, &found, Target::Untimed(solution.path.as_deref()))?;
        let Some(program) = build_solution(context, &problem, profile)? else {
            return Ok(Status::Rejected);
        };
        reporter.finish();
        Console::default().print(&[escape(program.path().as_os_str().as_encoded_bytes())]);
        Ok(Status::Success)
    })
}
