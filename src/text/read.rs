//! Reads small files whole, with errors that name the file and the fix.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::clean::{decode, has_mark};
use super::paths::shown;
use crate::model::ByteSize;

const SETTINGS_LIMIT: ByteSize = ByteSize::mib(1);

/// The bytes of a regular file. Opening a named pipe would block, so that is refused.
pub fn read_limited(path: &Path, limit: ByteSize) -> Result<Vec<u8>> {
    let unreadable = || {
        let path = shown(path);
        format!("cannot read {path}; check that it exists and is readable")
    };
    let metadata = path.metadata().with_context(unreadable)?;
    ensure!(
        metadata.is_file(),
        "{} is not a regular file; replace it with one",
        shown(path)
    );
    ensure!(
        metadata.len() <= limit.0,
        "{} is too large: the limit for such a file is {limit}; check that it is the right file",
        shown(path)
    );
    std::fs::read(path).with_context(unreadable)
}

/// The text of a small file, with LF line ends.
pub fn read_settings(path: &Path) -> Result<String> {
    let text = decode(&read_limited(path, SETTINGS_LIMIT)?);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line of `text` that holds the byte at `offset`, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// Reads another tool's TOML file.
pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_settings(path)?;
    toml::from_str(&text).map_err(|error| {
        let line = line_at(&text, error.span().map_or(0, |span| span.start));
        let message = error.message();
        anyhow!("{}:{line}: {message}; correct the file", shown(path))
    })
}

/// The warning for a file that has no byte-order mark, and is not UTF-8.
pub fn encoding_warning(path: &Path) -> Option<String> {
    let bytes = read_limited(path, ByteSize::mib(16)).ok()?;
    if has_mark(&bytes) || str::from_utf8(&bytes).is_ok() {
        return None;
    }
    Some(format!("{} is not UTF-8; save it as UTF-8", shown(path)))
}
