//! From a source to a program that can be run, cached by content.

mod builder;
mod compile;
mod draft;
mod program;
mod standards;
mod versions;

pub use builder::Build;
pub use compile::Built;
pub use program::Program;
pub use versions::build_in_any_version;
