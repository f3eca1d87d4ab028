//! Running a solution on generated inputs: to find one that it fails, or to see how it scales.

mod counterexample;
mod edits;
mod generate;
mod growth;
mod inputs;
mod programs;
mod scale;
mod search;
mod shrink;

use anyhow::Result;

use super::driver::{for_each, with_context};
use crate::cli::Stress;
use crate::model::Status;
use crate::problem::{find_workspace, select};
use crate::report::{Reporter, View};

pub use counterexample::{Options, stress_problem};
pub use generate::generate;
pub use scale::scale;

/// Searches each problem for a counterexample.
pub fn stress(arguments: &Stress) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, arguments.problem.as_slice())?;
    let options = Options {
        solution: arguments.solution.path.as_deref(),
        format: arguments.format.text.as_deref(),
        brute: arguments.brute.as_deref(),
        profile: arguments.profile,
        case: arguments.case.as_deref(),
        seed: arguments.seed,
        runs: arguments.runs.map(Into::into),
        duration: arguments.duration,
        visualize: !arguments.output.json,
    };
    with_context(
        &workspace,
        &Reporter::new(View::Cases, arguments.output.json),
        Some(&arguments.jobs),
        |context| {
            for_each(context, &problems, |context, found| {
                stress_problem(context, found, options)
            })
        },
    )
}
