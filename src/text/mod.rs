//! Reading text as people save it, and showing it safely.

mod clean;
mod escape;
mod words;

pub use clean::{
    cleaned, copy_clean, decode, encoding_warning, has_mark, is_clean, line_at, read_limited,
    read_settings, read_toml,
};
pub use escape::{Span, copy_escaped, escape, escape_lines, split_colours};
pub use words::{
    command_line, count, fill_constants, list, natural, nearest, replace_bytes, shown, suggestion,
    words,
};
