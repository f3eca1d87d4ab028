//! `judge test`.

use anyhow::Result;

use super::driver::{describe_problems, for_each, with_context};
use crate::cli::Test;
use crate::config::Workspace;
use crate::engine;
use crate::model::Status;
use crate::problem::select;
use crate::report::{Reporter, View};

/// Judges each problem once.
pub fn test(arguments: &Test) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = select(&workspace, &arguments.problems)?;
    let options = engine::Options {
        solution: arguments.solution.path.as_deref(),
        case: arguments.case.as_deref(),
        fail_fast: arguments.fail_fast,
        visualize: !arguments.output.json,
        ..engine::Options::new(arguments.profile)
    };
    let reporter = Reporter::new(View::Cases, arguments.output.json);
    with_context(&workspace, &reporter, Some(&arguments.jobs), |context| {
        let status = for_each(context, &problems, |context, found| {
            Ok(engine::test(context, found, options)?)
        })?;
        describe_problems(context, &problems);
        Ok(status)
    })
}
