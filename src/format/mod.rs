//! A problem's input format: parse, check, generate, split, shrink and guess. It does no I/O.

mod condition;
mod draft;
mod expression;
mod generate;
mod graphs;
mod guess;
mod lexer;
mod limits;
mod long;
mod parse;
mod print;
#[cfg(test)]
mod properties;
mod read;
mod rewrite;
mod shrink;
mod statement;
mod syntax;

pub use generate::{Generated, LARGEST_SIZE, Order, Shape};
pub use guess::{Example, Guess, guess};
pub use lexer::on_one_line;
pub use read::{Split, Strictness};
pub use statement::{Markup, Statement, allows_many_answers};
pub use syntax::Format;
