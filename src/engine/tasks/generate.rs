//! `generate`: one input, from the problem's generator or its format.

use anyhow::{Result, bail};

use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::stress::{GeneratorArgs, Inputs, Setup};
use crate::problem::Problem;

/// How many inputs a validator may refuse before this gives up.
const TRIES: usize = 200;

/// `format` is the text after `--format`.
pub fn generate(
    context: Context,
    problem: &Problem,
    format: Option<&str>,
    seed: u64,
    size: u32,
) -> Result<Vec<u8>> {
    let setup = Setup {
        format,
        ..Setup::default()
    };
    let inputs = Inputs::find(context, problem, setup, None)?;
    Slots::new(context.cache()).with(|slot| {
        for round in 0..TRIES {
            let args = match round {
                0 => GeneratorArgs::exact(seed, size),
                _ => GeneratorArgs::for_round(seed, round, size),
            };
            if let Some(input) = inputs.generate_legal(args, slot, context.cancel)? {
                return slot.read(&input.path);
            }
        }
        bail!(
            "the validator refuses what the format gives; narrow the format, or write a generator"
        )
    })
}
