//! The answer to a new case, from the problem's `brute`.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::engine::solution::{Brute, Helper, check_brute};
use crate::model::Data;
use crate::problem::{Problem, Role};

/// What `brute` prints for `input`. If it fails one of the problem's cases, that is a warning,
/// since the user has asked for its answer.
pub fn ask_brute(context: Context, problem: &Arc<Problem>, input: &[u8]) -> Result<Vec<u8>> {
    context.announce("building brute".to_owned());
    let source = problem.helper(Role::Brute)?;
    let source = source.context("the problem has no brute")?;
    let plan = Plan::new(problem, source.clone());
    let brute = Brute::build(context, &plan, source)?;
    let check = Helper::build(context, problem, Role::Checker, None)
        .and_then(|checker| check_brute(context, &plan, &brute, checker.as_ref()));
    if let Err(error) = check {
        context.cancel.check()?;
        context.warn(format!("{error:#}"));
    }
    context.announce("asking brute".to_owned());
    Slots::new(context.cache()).with(|slot| {
        let input = slot.clean(&Data::Bytes(input.to_vec()), "input")?;
        match brute.solve(&input, "on the new input", slot, context.cancel)? {
            Ok(answer) => slot.read(&answer.path),
            Err(no_answer) => Err(no_answer.error),
        }
    })
}
