//! Looks for one test that takes most of the time of a case that holds many.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use super::locate::test_lines;
use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::formats::{InputFormat, Origin, text_of};
use crate::engine::plan::Plan;
use crate::engine::solution::Solution;
use crate::format::Strictness;
use crate::model::{Alone, Budget, CaseReport, Data, Finding, Located, Verdict};
use crate::problem::Case;

/// In a quicker case, starting the program is too much of the time.
const QUICKEST: Duration = Duration::from_millis(100);
/// A step is one run.
const TIME: Duration = Duration::from_secs(15);
const STEPS: u64 = 40;

/// `whole` is the report on `case`. A test is named only if, alone, it exceeds the time limit, or
/// takes over half of the time of a run that has ended.
pub fn find_slow_test(
    context: Context,
    plan: &Plan,
    case: &Case,
    whole: &CaseReport,
) -> Result<Option<Finding>> {
    if !plan.problem.is_batch() || whole.usage.cpu < QUICKEST {
        return Ok(None);
    }
    let format = InputFormat::of(&plan.problem, Some(&case.name), context.cancel)?;
    let input = text_of(&case.input)?;
    let split = match format.format.read(&input, Strictness::Layout) {
        Ok(split) if split.tests.len() > 1 => split,
        _ => return Ok(None),
    };
    let Some(solution) = Solution::prepare(context, plan).ready()? else {
        return Ok(None);
    };
    let tests = split.tests.len();
    context.announce(format!("looking for a slow test among {tests}"));
    let slots = Slots::new(context.cache());
    let run = |tests: Range<usize>, limit: Duration| {
        let part = Case {
            input: Data::Bytes(split.with_only(tests).into()),
            answer: None,
            time_limit: Some(limit),
            ..case.clone()
        };
        slots.with(|slot| solution.run(&part, slot, context.cancel))
    };
    let limit = whole.limits.time;
    let threshold = whole.usage.cpu.min(limit) / 3;
    let is_slow = |tests| Ok(run(tests, threshold)?.verdict == Verdict::TimeLimit);
    let Some(index) = bisect(tests, is_slow)? else {
        return Ok(None);
    };
    let alone = run(index..index + 1, limit)?;
    let is_over_limit = alone.verdict == Verdict::TimeLimit;
    let is_most = whole.verdict != Verdict::TimeLimit && alone.usage.cpu > whole.usage.cpu / 2;
    if !is_over_limit && !is_most {
        return Ok(None);
    }
    let name = format!("{}.test-{}", case.name, index + 1);
    let text = split.with_only(index..index + 1);
    let cache = context.cache();
    Ok(Some(Finding::Located(Box::new(Located {
        case: case.name.clone(),
        lines: test_lines(&split, index),
        alone: if is_over_limit {
            Alone::IsTooSlow
        } else {
            Alone::Takes(alone.usage.cpu)
        },
        path: cache.keep_input(&plan.problem.id, &name, text.as_bytes(), None)?,
        rests_on_guess: format.origin == Origin::Guessed,
    }))))
}

/// The only one of so many `tests` that may be slow alone. If the first half is not slow, the
/// second is taken to be, so the result must still be confirmed.
fn bisect(tests: usize, is_slow: impl Fn(Range<usize>) -> Result<bool>) -> Result<Option<usize>> {
    let mut budget = Budget::new(TIME, STEPS);
    let mut suspects = 0..tests;
    while suspects.len() > 1 {
        if budget.is_spent() {
            return Ok(None);
        }
        budget.spend();
        let middle = suspects.start.midpoint(suspects.end);
        if is_slow(suspects.start..middle)? {
            suspects.end = middle;
        } else {
            suspects.start = middle;
        }
    }
    Ok(Some(suspects.start))
}

#[cfg(test)]
mod tests {
    use super::bisect;

    #[test]
    fn the_search_ends_at_the_slow_test() {
        for tests in 2..20 {
            for slow in 0..tests {
                let found = bisect(tests, |part| Ok(part.contains(&slow)));
                assert_eq!(found.unwrap(), Some(slow));
            }
        }
    }
}
