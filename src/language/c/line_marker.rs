//! The lines with which a preprocessor says where its output is from.

use std::path::{Path, PathBuf};

use crate::files::{path_from_bytes, resolve};
use crate::text::exact_bytes;

/// A line such as `# 12 "a.h" 1 3`, which says where the next line of preprocessed text is from.
pub struct LineMarker<'a> {
    pub line: usize,
    /// As it is written, without its quotes.
    pub file: &'a str,
    /// 1 enters a file, and 2 returns to one.
    pub flags: &'a str,
}

impl<'a> LineMarker<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (line, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        let line = line.parse().ok()?;
        Some(Self { line, file, flags })
    }

    /// In the name, a backslash starts three octal digits or stands before a character.
    pub fn path(&self, root: &Path) -> PathBuf {
        let name = exact_bytes(self.file);
        let mut rest = name.as_slice();
        let mut bytes = Vec::new();
        loop {
            let (byte, length) = match *rest {
                [] => return resolve(&root.join(path_from_bytes(&bytes))),
                [b'\\', high @ b'0'..=b'3', middle, low, ..] => {
                    ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), 4)
                }
                [b'\\', byte, ..] => (byte, 2),
                [byte, ..] => (byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
    }
}
