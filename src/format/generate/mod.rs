//! Generates random inputs that fit a format. It favours edge cases, since those find bugs.

mod blocks;
mod conditions;
mod draw;
mod lines;
mod list_sums;
mod state;
mod sums;
mod words;

use fastrand::Rng;

use super::read::Strictness;
use super::syntax::{Format, SyntaxError};
use crate::model::Cancel;
use state::Generator;
pub use state::LARGEST_SIZE;

/// How many inputs may be read wrongly, before the format is called ambiguous.
const TRIES: u32 = 5;

/// One input.
pub struct Generated {
    pub text: String,
    /// It is 1 if the format has no `tests`.
    pub tests: u64,
}

impl Format {
    /// The input for `seed` and `size`. It has so many `tests`, if the format allows that.
    /// It always passes the format's own check. After `cancel`, the error means nothing.
    pub fn generate(
        &self,
        seed: u64,
        size: u32,
        tests: Option<u64>,
        cancel: &Cancel,
    ) -> Result<Generated, SyntaxError> {
        let mut random = Rng::with_seed(seed);
        let mut tries = 0;
        loop {
            let mut generator = Generator::new(self, random, size, tests, cancel);
            if let Err(stop) = generator.whole_input() {
                return Err(stop.into_error(size));
            }
            let Err(mismatch) = self.read(&generator.text, Strictness::Legal) else {
                return Ok(Generated {
                    text: generator.text,
                    tests: generator.tests,
                });
            };
            tries += 1;
            if tries == TRIES {
                return Err(mismatch.into_ambiguity());
            }
            random = generator.random;
        }
    }
}
