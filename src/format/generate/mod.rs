//! Generates random inputs that fit a format. It favours edge cases, since those find bugs.

mod blocks;
mod collisions;
mod conditions;
mod draw;
mod gaps;
mod lines;
mod list_sums;
mod patterns;
mod roles;
mod shape;
mod shaping;
mod state;
mod summary;
mod sums;
#[cfg(test)]
mod tests;
mod words;

use fastrand::Rng;

use super::read::Strictness;
use super::syntax::{Format, SyntaxError};
use crate::model::Cancel;
pub use shape::{LARGEST_SIZE, Shape};
use state::Generator;
pub use state::Order;

/// How many inputs may be read wrongly, before the format is called ambiguous.
const TRIES: u32 = 5;

/// One input.
pub struct Generated {
    pub text: String,
    /// It is 1 if the format has no `tests`.
    pub tests: u64,
    /// What it holds, in a few words, if it has a shape.
    pub description: Option<String>,
}

impl Format {
    /// The input for `seed` and `order`. It always passes the format's own check.
    /// After `cancel`, the error means nothing.
    pub fn generate(
        &self,
        seed: u64,
        order: impl Into<Order>,
        cancel: &Cancel,
    ) -> Result<Generated, SyntaxError> {
        let order = order.into();
        let mut random = Rng::with_seed(seed);
        let mut tries = 0;
        loop {
            let mut generator = Generator::new(self, random, order, cancel);
            if let Err(stop) = generator.whole_input() {
                return Err(stop.into_error(order.size));
            }
            let Err(mismatch) = self.read(&generator.text, Strictness::Legal) else {
                let tests = generator.tests;
                let describe = |shape| generator.summary.describe(shape, tests);
                return Ok(Generated {
                    description: order.shape.map(describe),
                    text: generator.text,
                    tests: tests.unwrap_or(1),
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
