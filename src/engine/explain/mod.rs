//! What is found out about a failure after its verdict. None of it can change the verdict.

mod diagnosis;
mod findings;
mod hotspots;
mod locate;
mod own_sources;
mod parts;
mod search;
mod slow_test;
#[cfg(test)]
mod tests;
mod trials;
mod visualizer;

pub use diagnosis::diagnose;
pub use findings::{Explaining, explain, find_place, slow_test};
pub use hotspots::{check_can_sample, find_hotspots};
pub use own_sources::OwnSources;
pub use visualizer::{DrawnFiles, draw, draw_failure};
