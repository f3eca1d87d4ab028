//! Builds, runs and grades solutions, and emits events. It never prints.

mod context;
mod explain;
mod formats;
mod judging;
mod named_files;
mod parallel;
mod plan;
mod solution;
mod stress;
mod tasks;

pub use context::Context;
pub use explain::{DrawnFiles, Explaining, draw};
pub use formats::{InputFormat, Origin};
pub use solution::exposed_files;
pub use tasks::*;
