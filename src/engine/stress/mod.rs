//! Running a solution on generated inputs: making them, searching them, and shrinking a failure.

mod candidates;
mod edits;
mod growth;
mod inputs;
mod programs;
mod search;
mod shrink;
#[cfg(test)]
mod tests;

pub use growth::{Measurement, estimate_growth, length_in_values};
pub use inputs::{GeneratorArgs, Inputs, Setup};
pub use programs::{Failure, Programs, check_judge_error};
pub use search::{RAMP_ROUNDS, Search};
pub use shrink::shrink;
