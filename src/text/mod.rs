//! Reads text in any common encoding and line ending, and shows it safely.

mod clean;
mod escape;
mod paths;
mod quantities;
mod read;
mod words;

pub use clean::{cleaned, copy_clean, decode, exact_bytes, exact_text, has_mark, is_clean};
pub use escape::{copy_escaped, escape, escape_lines, split_colours};
pub use paths::{shown, spaced_path_length};
pub use quantities::{parse_duration, parse_size};
pub use read::{encoding_warning, line_at, read_limited, read_settings, read_toml};
pub use words::{
    count, fill_constants, is_identifier, list, natural, nearest, replace_bytes, suggestion, words,
};
