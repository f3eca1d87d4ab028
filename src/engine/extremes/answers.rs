//! The short stress test of a check. Its counterexample never becomes a case, so that a check
//! changes no file of the user's, and no verdict.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::rows::{cause, row};
use crate::engine::context::Context;
use crate::engine::explain::OwnSources;
use crate::engine::stress::{Programs, RAMP_ROUNDS, Search, shrink};
use crate::model::{ByteSize, CheckRow, Verdict};
use crate::text::count;

/// The name under which its counterexample is kept.
pub const COUNTEREXAMPLE: &str = "check-counterexample";
const SEED: u64 = 1;
const USUAL_TIME: Duration = Duration::from_secs(2);

/// Compares the solution with `brute`, until `deadline` if there is one. `None` with no `brute`.
pub fn compare_with_brute(
    context: Context,
    programs: &mut Programs,
    deadline: Option<Instant>,
) -> Result<Option<CheckRow>> {
    if !programs.add_brute(context)? {
        return Ok(None);
    }
    let quiet = context.without_events();
    let mut search = match deadline {
        Some(deadline) => {
            let left = deadline.saturating_duration_since(Instant::now());
            Search::new(quiet, SEED, None, Some(left))
        }
        None => Search::new(quiet, SEED, Some(RAMP_ROUNDS), Some(USUAL_TIME)),
    };
    let Some(failure) = search.run(programs)? else {
        let inputs = count(search.passed(), "random input");
        return Ok(Some(row(
            Verdict::Accepted,
            inputs,
            "compared with brute".to_owned(),
        )));
    };
    let failure = shrink(quiet, programs, SEED, failure);
    context.cancel.check()?;
    let plan = &programs.solution.plan;
    let answer = failure.answer.as_deref();
    let cache = context.cache();
    cache.keep_input(&plan.problem.id, COUNTEREXAMPLE, &failure.input, answer)?;
    let sources = OwnSources::new(plan, &programs.sources, &context.workspace.root);
    let input = format!("an input of {}", ByteSize(failure.input.len() as u64));
    Ok(Some(row(
        failure.report.verdict,
        input,
        cause(&failure.report, &sources),
    )))
}
