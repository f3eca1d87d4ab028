//! The last line of a bundle, which marks the file as a bundle.

use std::path::Path;

use crate::language::as_comment;

const MARK: &str = "Bundled by judge: ";

fn checksum(text: &[u8]) -> String {
    blake3::hash(text.trim_ascii_end()).to_hex()[..8].to_owned()
}

/// `text`, a bundle of `source`, with the line.
pub fn mark_bundle(text: &[u8], source: &Path) -> Vec<u8> {
    match as_comment(&format!("{MARK}{}", checksum(text)), source) {
        Some(line) => [text.trim_ascii_end(), b"\n", line.as_bytes(), b"\n"].concat(),
        None => text.to_vec(),
    }
}

/// `None` if the text is not a bundle; else whether it is still as it was made.
pub fn is_unedited_bundle(text: &[u8]) -> Option<bool> {
    let text = text.trim_ascii_end();
    let (body, last_line) = text.split_at(memchr::memrchr(b'\n', text)?);
    let (_, stated) = str::from_utf8(last_line)
        .ok()?
        .split_once(&format!(" {MARK}"))?;
    Some(stated.starts_with(&checksum(body)))
}
