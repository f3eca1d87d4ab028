//! Deciding whether an output is right: by comparing it, or by what a checker replies.

mod compare;
mod excerpt;
mod numbers;
mod reply;
mod tokens;

#[cfg(test)]
mod properties;

pub use compare::{compare, differing_lines};
pub use excerpt::{explain, first_lines, widen};
pub use reply::{CheckerReply, FAULT_IN_ANSWER, checker_arguments, read_reply};
