//! File names, contents and safe writing.

mod fingerprint;
mod names;
mod stamp;
mod unix;
mod walk;
mod write;

pub use fingerprint::{FileState, Fingerprint, hash_file};
pub use names::{
    expand_home, extension, file_name, is_litter, normalize, resolve, safe_name, stays_inside, stem,
};
pub use stamp::Stamp;
pub use unix::{is_only_name, link_folder, path_from_bytes, unnamed_file};
pub use walk::{MAX_DEPTH, children, descend, leads_back, walk};
pub use write::{all_or_nothing, create_folder, rewrite, wait_for_writes, write_new};
