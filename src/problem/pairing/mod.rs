//! The one rule that pairs sources with cases. It reads no files: it works from listings alone.
//! `docs/problems.md` states it for users.

mod by_stem;
mod cases;
mod gather;
mod groups;
mod listing;
mod programs;
mod result;
mod rule;
#[cfg(test)]
mod table;

pub use cases::{CaseFiles, is_case_folder};
pub use listing::{Listing, SourceFile, Tree};
pub use programs::Reason;
pub use result::Pairing;
pub use rule::pair;
