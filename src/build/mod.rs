//! From a source to a program that can be run, cached by content.

mod builder;
mod cache;
mod compile;
mod crates;
mod eviction;
mod includes;
mod java;
mod precompiled;
mod program;
mod recipe;
mod short_cuts;
mod staging;
mod toolchain;

pub use builder::{Builder, Built, Job};
pub use cache::Cache;
pub use crates::Crate;
pub use program::Program;
pub use toolchain::MissingTool;
