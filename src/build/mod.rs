//! From a source to a program that can be run, cached by content.

mod builder;
mod compile;
mod program;

pub use builder::{Build, build};
pub use compile::Built;
pub use program::Program;
