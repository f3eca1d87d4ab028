//! File names, contents and safe writing.

mod fingerprint;
mod lease;
mod names;
mod sealed;
mod write;

pub use fingerprint::{FileState, Fingerprint, Stamp};
pub use lease::Lease;
pub use names::{
    MAX_DEPTH, children, extension, file_name, is_litter, normalize, safe_name, stays_inside, stem,
    walk,
};
pub use sealed::{digest, load, replace, store};
pub use write::{create_folder, write_new};
