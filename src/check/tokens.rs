//! Splits a stream into gaps and tokens, in constant memory.

use std::io::{self, BufRead};

/// Whether the byte separates tokens.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A run of bytes of any length: its start, and a hash of the rest.
#[derive(Default)]
pub struct Piece {
    head: Vec<u8>,
    rest: Option<Box<blake3::Hasher>>,
    ignore_case: bool,
}

impl Piece {
    /// Longer than any number worth parsing.
    const HEAD: usize = 4096;

    fn clear(&mut self) {
        self.head.clear();
        self.rest = None;
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(Self::HEAD - self.head.len()));
        self.head.extend_from_slice(head);
        if rest.is_empty() {
            return;
        }
        let hasher = self.rest.get_or_insert_default();
        if self.ignore_case {
            hasher.update(&rest.to_ascii_lowercase());
        } else {
            hasher.update(rest);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    /// `None` if it is too long to have been kept.
    pub fn whole(&self) -> Option<&[u8]> {
        match self.rest {
            None => Some(&self.head),
            Some(_) => None,
        }
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        let hash = |piece: &Self| piece.rest.as_ref().map(|hasher| hasher.finalize());
        let same_head = self.head == other.head
            || (self.ignore_case && self.head.eq_ignore_ascii_case(&other.head));
        same_head && hash(self) == hash(other)
    }
}

/// The white space before a token, or before the end.
#[derive(Default)]
pub struct Gap {
    pub offset: u64,
    pub all: Piece,
    pub line_breaks: u64,
    /// What follows the last line break, or all of it if there is none.
    pub indent: Piece,
}

impl Gap {
    fn restart_at(&mut self, offset: u64) {
        self.offset = offset;
        self.all.clear();
        self.line_breaks = 0;
        self.indent.clear();
    }

    fn push(&mut self, mut bytes: &[u8]) {
        self.all.push(bytes);
        if let Some(last_break) = bytes.iter().rposition(|&byte| byte == b'\n') {
            self.line_breaks += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
            self.indent.clear();
            bytes = &bytes[last_break + 1..];
        }
        self.indent.push(bytes);
    }
}

/// Reads a stream as tokens, and the gaps before them.
pub struct Tokens<R> {
    reader: R,
    offset: u64,
    pub gap: Gap,
    /// Empty at the end of the stream.
    pub token: Piece,
    /// At the end of the stream, this is the end of the last token: a better place to show than
    /// the end of the white space after it.
    pub token_offset: u64,
}

impl<R: BufRead> Tokens<R> {
    /// `offset` is the position of `reader` in its file.
    pub fn new(reader: R, offset: u64, ignore_case: bool) -> Self {
        Self {
            reader,
            offset,
            gap: Gap::default(),
            token: Piece {
                ignore_case,
                ..Piece::default()
            },
            token_offset: offset,
        }
    }

    /// Reads the next gap, and the token after it.
    pub fn advance(&mut self) -> io::Result<()> {
        self.gap.restart_at(self.offset);
        self.offset += take_while(&mut self.reader, is_space, |bytes| self.gap.push(bytes))?;
        self.token.clear();
        self.token_offset = self.offset;
        let is_token = |byte| !is_space(byte);
        self.offset += take_while(&mut self.reader, is_token, |bytes| self.token.push(bytes))?;
        if self.token.is_empty() {
            self.token_offset = self.gap.offset;
        }
        Ok(())
    }
}

/// Passes the next bytes to `keep` while they `belong`. Returns how many there were.
fn take_while(
    reader: &mut impl BufRead,
    belong: impl Fn(u8) -> bool,
    mut keep: impl FnMut(&[u8]),
) -> io::Result<u64> {
    let mut taken = 0;
    loop {
        let chunk = reader.fill_buf()?;
        let end = chunk.iter().position(|&byte| !belong(byte));
        let length = end.unwrap_or(chunk.len());
        keep(&chunk[..length]);
        reader.consume(length);
        taken += length as u64;
        if end.is_some() || length == 0 {
            return Ok(taken);
        }
    }
}
