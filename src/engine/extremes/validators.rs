//! The programs that say whether a check's input is valid: the problem's `validator`, and the input
//! validators of a Kattis package.

use anyhow::Result;

use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::formats::size_of;
use crate::engine::plan::Plan;
use crate::engine::solution::{Helper, validate};
use crate::engine::stress::Inputs;
use crate::files::file_name;
use crate::model::{Cancel, Source};
use crate::problem::Role;
use crate::process::{Execution, ExitReason};

/// How a package's validator ends for a valid input.
const VALID_IN_PACKAGE: ExitReason = ExitReason::Exited(42);

/// The input validators of a package.
#[derive(Default)]
pub struct PackageValidators {
    usable: Vec<Helper>,
    /// The names of those that do not build, or that refuse the smallest case. Many are written in
    /// checktestdata or Python 2, or need arguments.
    pub unusable: Vec<String>,
}

impl PackageValidators {
    pub fn build(context: Context, plan: &Plan) -> Result<Self> {
        let mut validators = Self::default();
        for source in &plan.problem.input_validators {
            match build_if_usable(context.silent().for_one_build(), plan, source) {
                Ok(Some(helper)) => validators.usable.push(helper),
                _ => validators.unusable.push(file_name(&source.path)),
            }
        }
        context.cancel.check()?;
        Ok(validators)
    }

    /// Whether there are some, and all of them run.
    pub fn are_complete(&self) -> bool {
        !self.usable.is_empty() && self.unusable.is_empty()
    }

    /// The run of the first that refuses `input`, among them and the problem's own validator.
    pub fn refusal(
        &self,
        inputs: &Inputs,
        input: &str,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Option<Execution>> {
        let own = inputs
            .validator
            .iter()
            .map(|it| (it, ExitReason::Exited(0)));
        let of_package = self.usable.iter().map(|it| (it, VALID_IN_PACKAGE));
        for (validator, valid) in own.chain(of_package) {
            let path = slot.write("extreme", input.as_bytes())?;
            let run = validate(validator, &path, slot, cancel)?;
            if run.exit != valid {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }
}

fn build_if_usable(context: Context, plan: &Plan, source: &Source) -> Result<Option<Helper>> {
    let problem = &plan.problem;
    let Some(case) = problem.cases.iter().min_by_key(|case| size_of(case)) else {
        return Ok(None);
    };
    let folder = Some(plan.solution_folder.as_path());
    let helper = Helper::build_from(context, problem, Role::Validator, source, folder)?;
    let run = Slots::new(context.cache()).with(|slot| {
        validate(
            &helper,
            &slot.clean(&case.input, "input")?,
            slot,
            context.cancel,
        )
    })?;
    if run.exit != VALID_IN_PACKAGE {
        return Ok(None);
    }
    Ok(Some(helper))
}
