//! One file for each kind of run. A command or `watch` calls one of these on a problem.

mod accept;
mod answer;
mod bundle;
mod check;
mod debug;
mod editor;
mod generate;
mod hotspots;
mod load;
mod proof;
mod run;
mod scale;
mod site;
mod stress;
mod test;
mod verify;

pub use accept::accept;
pub use answer::ask_brute;
pub use bundle::{BundleOptions, bundle};
pub use check::{CheckOptions, check, check_unasked};
pub use debug::debug;
pub use editor::describe_problems;
pub use generate::generate;
pub use hotspots::hotspots;
pub use load::load;
pub use run::{RunOptions, build, run};
pub use scale::scale;
pub use stress::{StressOptions, stress};
pub use test::{TestOptions, test, test_each};
pub use verify::verify;
