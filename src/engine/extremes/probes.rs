//! The inputs of a check: each shape of the format, and a few from the generator.

use anyhow::{Context as _, Result, anyhow};

use super::validators::PackageValidators;
use crate::cache::Slot;
use crate::engine::stress::{GeneratorArgs, Inputs};
use crate::format::LARGEST_SIZE;
use crate::model::{ByteSize, Cancel};
use crate::process::ExitReason;

/// How many of the largest inputs a generator is asked for.
const GENERATOR_SEEDS: u64 = 5;
/// How many inputs of one shape a validator may refuse.
const TRIES: u64 = 3;

/// An input to try. The seeds are fixed, so that a check gives the same inputs each time.
#[derive(Clone, Copy)]
pub struct Probe(GeneratorArgs);

/// The input of a probe.
pub struct Made {
    pub bytes: Vec<u8>,
    /// What it holds, in words.
    pub description: String,
}

impl Probe {
    /// Those of a problem, with a smallest input first and a largest one second.
    pub fn all(inputs: &Inputs) -> Vec<Self> {
        let mut probes = Vec::new();
        if let Some(format) = &inputs.format {
            for shape in format.format.shapes() {
                probes.push(Self(GeneratorArgs {
                    shape: Some(shape),
                    ..GeneratorArgs::exact(1, shape.size())
                }));
            }
        }
        if inputs.generator.is_some() {
            probes.push(Self(GeneratorArgs::exact(1, 1)));
            let largest = |seed| Self(GeneratorArgs::exact(seed, LARGEST_SIZE));
            probes.extend((1..=GENERATOR_SEEDS).map(largest));
        }
        probes
    }

    pub fn is_large(self) -> bool {
        self.0.size == LARGEST_SIZE
    }

    pub fn is_from_generator(self) -> bool {
        self.0.shape.is_none()
    }

    /// The name under which its input is kept.
    pub fn case_name(self) -> String {
        match self.0.shape {
            Some(shape) => format!("check-{}", shape.name()),
            None => format!("check-size-{}-seed-{}", self.0.size, self.0.seed),
        }
    }

    /// The inner error says why a format has no valid input of this shape. A generator that fails
    /// is the outer one.
    pub fn make(
        self,
        inputs: &Inputs,
        validators: &PackageValidators,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<Made>> {
        let args = self.0;
        if self.is_from_generator() {
            let input = inputs.generate_legal(args, slot, cancel)?;
            let bytes = slot.read(&input.context("no input")?.path)?;
            let description = format!("the generator's {args}, {}", ByteSize(bytes.len() as u64));
            return Ok(Ok(Made { bytes, description }));
        }
        let format = inputs.format.as_ref().context("no format")?;
        let mut refused = String::new();
        let mut reason = String::new();
        for seed in 1..=TRIES {
            let generated = match format.generate(seed, args.order(), cancel) {
                Ok(generated) if generated.text == refused => break,
                Ok(generated) => generated,
                Err(error) => return Ok(cancel.check().map(|()| Err(error))?),
            };
            let Some(run) = validators.refusal(inputs, &generated.text, slot, cancel)? else {
                return Ok(Ok(Made {
                    bytes: generated.text.into(),
                    description: generated.description.unwrap_or_default(),
                }));
            };
            refused = generated.text;
            reason = match run.stderr.text().trim().lines().last() {
                Some(line) => line.to_owned(),
                None => format!("it {}", run.describe_exit()),
            };
            // Another input of this shape would take as long.
            if run.exit == ExitReason::OverWall {
                break;
            }
        }
        Ok(Err(anyhow!(
            "the validator refuses the input ({reason:.100})"
        )))
    }
}
