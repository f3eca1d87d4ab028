//! The two kinds of layout, and what their readers share.

use std::path::Path;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};

use crate::model::ByteSize;
use crate::text::read_limited;

/// Reads a file that holds whole cases, which may be far larger than a settings file.
pub fn read_cases_file(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, ByteSize::mib(64))
}

/// Compiles a glob in which `*` does not match `/`.
pub fn compile_glob(pattern: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build()?;
    Ok(glob.compile_matcher())
}
