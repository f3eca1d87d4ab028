//! A solution that is ready to run, and the other programs of its problem.

mod batch;
mod brute;
mod brute_check;
mod checker;
mod checkers;
mod compare;
mod confinement;
mod executor;
mod faults;
mod forked;
mod helper;
mod interactive;
mod many_answers;
mod passes;
mod pipes;
mod prepared;
mod runner;
#[cfg(test)]
pub mod scripted;
#[cfg(test)]
mod tests;
mod validator;

pub use brute::{Brute, NoAnswer};
pub use brute_check::check_brute;
pub use checkers::Checkers;
pub use confinement::{check_unchanged, exposed_files, refusal_hint};
pub use faults::cpu_bound;
pub use helper::Helper;
pub use passes::samples_of_pass;
pub use prepared::{Prepared, Solution};
pub use runner::{Runner, WORK_FOLDER};
pub use validator::{build_validator, validate};
