//! The answer to a new case, from the problem's `brute`.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::engine::solution::Brute;
use crate::model::Data;
use crate::problem::{Problem, Role};

/// What `brute` prints for `input`.
pub fn ask_brute(context: Context, problem: &Arc<Problem>, input: &[u8]) -> Result<Vec<u8>> {
    context.announce("asking brute".to_owned());
    let source = problem.helper(Role::Brute)?;
    let source = source.context("the problem has no brute")?;
    let brute = Brute::build(context, &Plan::new(problem, source.clone()), source)?;
    Slots::new(context.cache()).with(|slot| {
        let input = slot.clean(&Data::Bytes(input.to_vec()), "input")?;
        match brute.solve(&input, "on the new input", slot, context.cancel)? {
            Ok(answer) => slot.read(&answer.path),
            Err(no_answer) => Err(no_answer.error),
        }
    })
}
