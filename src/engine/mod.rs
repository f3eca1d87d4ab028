//! Builds, runs and grades solutions, and emits events. It never prints.

mod context;
mod explain;
mod extremes;
mod formats;
mod judging;
mod named_files;
mod parallel;
mod plan;
mod solution;
mod statements;
mod stress;
mod tasks;

pub use context::Context;
pub use explain::{DrawnFiles, Explaining, draw};
pub use formats::{InputFormat, Origin, saved_by};
pub use solution::exposed_files;
pub use statements::{LARGEST_STATEMENT, Reading, decode_statement};
pub use tasks::*;
