//! The last line of a bundle, by which it is known for one.

use std::path::Path;

use crate::files::extension;

const MARK: &str = " Bundled by judge: ";

fn checksum(text: &[u8]) -> String {
    blake3::hash(text.trim_ascii_end()).to_hex()[..8].to_owned()
}

/// `text`, a bundle of `source`, with the line.
pub fn mark_bundle(text: &[u8], source: &Path) -> Vec<u8> {
    let (open, close) = match extension(source).as_str() {
        "c" => ("/*", " */"),
        "rs" | "cpp" | "cc" | "cxx" | "c++" | "java" | "kt" | "go" | "js" | "mjs" | "cjs" => {
            ("//", "")
        }
        "py" | "py3" => ("#", ""),
        _ => return text.to_vec(),
    };
    [
        text.trim_ascii_end(),
        format!("\n{open}{MARK}{}{close}\n", checksum(text)).as_bytes(),
    ]
    .concat()
}

/// `None` if the text is no bundle; else whether it is still as it was made.
pub fn is_unedited_bundle(text: &[u8]) -> Option<bool> {
    let text = text.trim_ascii_end();
    let (body, last) = text.split_at(memchr::memrchr(b'\n', text)?);
    Some(
        std::str::from_utf8(last)
            .ok()?
            .split_once(MARK)?
            .1
            .starts_with(&checksum(body)),
    )
}
