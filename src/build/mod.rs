//! From a source to a program that can be run, cached by content.

mod builder;
mod compile;
mod program;
pub use builder::build;
pub use builder::{Build, Built};
pub use program::Program;
