//! What is found out about a failure after its verdict. None of it can change the verdict.

mod diagnosis;
mod findings;
mod locate;
mod parts;
mod search;
#[cfg(test)]
mod tests;
mod trials;
mod visualizer;

pub use diagnosis::diagnose;
pub use findings::{Explaining, explain, find_place};
pub use visualizer::{DrawnFiles, draw, draw_failure};
