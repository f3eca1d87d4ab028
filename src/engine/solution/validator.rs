//! Asking a problem's validator whether an input is valid.

use std::path::Path;

use anyhow::Result;

use super::helper::Helper;
use crate::cache::Slot;
use crate::engine::context::Context;
use crate::model::Cancel;
use crate::problem::{Problem, Role, is_untouched};
use crate::process::{Execution, Streams};
use crate::text::shown;

/// The problem's validator. One that is still the template says nothing about this problem.
pub fn build_validator(
    context: Context,
    problem: &Problem,
    solution_folder: Option<&Path>,
) -> Result<Option<Helper>> {
    if let Some(source) = problem.helper(Role::Validator)?
        && is_untouched(context.workspace, problem, source)
    {
        let path = shown(&source.path);
        context.warn(format!(
            "{path} is still the template, so it is not used; fill it in"
        ));
        return Ok(None);
    }
    Helper::build(context, problem, Role::Validator, solution_folder)
}

/// Runs `validator` on `input`. The input is valid if the run succeeds.
pub fn validate(
    validator: &Helper,
    input: &Path,
    slot: &Slot,
    cancel: &Cancel,
) -> Result<Execution> {
    let streams = Streams {
        stdin: Some(slot.unnamed_copy(input)?.into()),
        ..Streams::default()
    };
    validator.run(&[], &slot.empty_folder("helper")?, streams, cancel)
}
