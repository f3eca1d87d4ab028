//! Running a solution on generated inputs: to find one that it fails, or to see how it scales.

mod edits;
mod growth;
mod hunt;
mod rig;
mod scale;
mod search;
mod shrink;

pub use hunt::{Options, stress};
pub use scale::scale;
