//! The `.judge` folder: builds, scratch space, outputs and history.
//! Any part of it may be deleted at any time.

mod builds;
mod eviction;
mod facts;
mod folder;
mod lease;
mod outputs;
mod sealed;
mod slot;

pub use builds::{BuildScratch, Entry};
pub use folder::Cache;
pub use lease::Lease;
pub use sealed::{digest, load, replace, store};
pub use slot::{Slot, Slots};
