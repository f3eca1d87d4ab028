//! Decides whether an output is right: by comparing it, or from a checker's reply.

mod compare;
mod explain;
mod numbers;
mod reply;
mod shape;
mod tokens;
mod window;

#[cfg(test)]
mod properties;

pub use compare::{compare, differing_lines};
pub use explain::explain;
pub use reply::{FAULT_IN_ANSWER, ReplyRules, checker_arguments, read_reply};
pub use shape::has_same_shape;
pub use window::{first_lines, widen};
