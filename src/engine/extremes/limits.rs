//! Whether a problem's limits are known, and how well.

use std::fmt;

use anyhow::{Result, bail};

use crate::engine::context::Context;
use crate::engine::formats::{InputFormat, Origin};
use crate::engine::statements::{Reading, how_to_paste};
use crate::engine::stress::Inputs;
use crate::problem::{Problem, Role, is_untouched};
use crate::text::shown;

/// The error for a problem whose largest inputs are not known.
#[derive(Debug)]
pub struct UnknownLimits(String);

impl UnknownLimits {
    /// `reason` follows a colon.
    fn new(problem: &Problem, reason: &str) -> Self {
        Self(format!(
            "the limits of {} are not known: {reason}; {}. Or write `format` in {}, or a generator",
            problem.id,
            how_to_paste(problem),
            shown(&problem.settings_file())
        ))
    }
}

impl fmt::Display for UnknownLimits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UnknownLimits {}

/// Whether the problem is interactive by its settings. With no format, its statement counts too.
pub fn is_interactive(problem: &Problem) -> bool {
    let is_said =
        || matches!(Reading::of_problem(problem), Some(Ok(it)) if it.statement.is_interactive);
    problem.interactive || (problem.format.is_none() && is_said())
}

/// An error if the problem has no format, no generator and no statement with limits. It builds and
/// guesses nothing, so it is quick.
pub fn check_knows_limits(context: Context, problem: &Problem) -> Result<()> {
    let generator = problem.helper(Role::Generator)?;
    if problem.format.is_some()
        || generator.is_some_and(|source| !is_untouched(context.workspace, problem, source))
    {
        return Ok(());
    }
    let reason = match Reading::of_problem(problem) {
        Some(Ok(reading)) if reading.statement.has_limits() => return Ok(()),
        Some(Ok(reading)) => format!("none were found in {}", reading.title),
        Some(Err(_)) => "its statement cannot be read".to_owned(),
        None => "it has no statement".to_owned(),
    };
    bail!(UnknownLimits::new(problem, &reason))
}

/// A generator that was written for `stress` may stay small, so the statement is used beside it.
/// With no generator, it is an error if the guess lacks the limits.
pub fn add_statement(context: Context, problem: &Problem, inputs: &mut Inputs) -> Result<()> {
    if let Some(format) = &inputs.format {
        if let Some(lack) = lack_of(format) {
            bail!(UnknownLimits::new(problem, &lack));
        }
    } else if let Some(Ok(reading)) = Reading::of_problem(problem)
        && let Ok(guess) = InputFormat::read_from(problem, &reading, context.cancel)
        && lack_of(&guess).is_none()
    {
        inputs.format = Some(guess);
    }
    Ok(context.cancel.check()?)
}

/// Why a guess does not reach the limits, if it does not.
fn lack_of(format: &InputFormat) -> Option<String> {
    if format.origin != Origin::Guessed {
        return None;
    }
    let Some(title) = &format.limits_from else {
        return Some("those in its statement do not fit its cases".to_owned());
    };
    let size = format.format.guessed_size()?;
    Some(format!("no upper bound of {size} was found in {title}"))
}

/// Why the inputs may be smaller than the jury's.
pub fn doubts(inputs: &Inputs) -> Vec<String> {
    let Some(InputFormat { format, .. }) = &inputs.format else {
        return vec![format!(
            "the limits are taken to be size 100 of {}",
            inputs.title()
        )];
    };
    let mut doubts = Vec::new();
    let guesses = format.guesses();
    if !guesses.is_empty() {
        doubts.push(format!(
            "only a guess from the cases: {}",
            guesses.join(", ")
        ));
    }
    if format.has_unlimited_block() {
        doubts.push(
            "the format does not say how often an `until` block repeats, so real inputs may be longer"
                .to_owned(),
        );
    }
    doubts
}
