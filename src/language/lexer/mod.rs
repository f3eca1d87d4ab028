//! Tells code from comments and strings. Everything that searches a source goes through this.

mod scanner;
mod syntax;
#[cfg(test)]
mod tests;

pub use scanner::{Kind, Token, precedes_header_name};
pub use syntax::Syntax;
