//! Splits a stream into gaps and tokens, in constant memory.

use std::io::{self, BufRead};

/// Whether the byte parts tokens.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A run of bytes of any length: its start, and a hash of the rest.
#[derive(Default)]
pub struct Piece {
    head: Vec<u8>,
    rest: Option<Box<blake3::Hasher>>,
}

impl Piece {
    /// Longer than any number worth parsing.
    const HEAD: usize = 4096;

    fn clear(&mut self) {
        self.head.clear();
        self.rest = None;
    }

    fn push(&mut self, bytes: &[u8], fold_case: bool) {
        let (head, rest) = bytes.split_at(bytes.len().min(Self::HEAD - self.head.len()));
        self.head.extend_from_slice(head);
        if !rest.is_empty() {
            let hasher = self.rest.get_or_insert_default();
            match fold_case {
                true => hasher.update(&rest.to_ascii_lowercase()),
                false => hasher.update(rest),
            };
        }
    }

    /// True at the end of a stream.
    pub fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    /// `None` if it is too long to have been kept.
    pub fn whole(&self) -> Option<&[u8]> {
        self.rest.is_none().then_some(&self.head)
    }

    /// Whether both hold the same bytes.
    pub fn equals(&self, other: &Self, ignore_case: bool) -> bool {
        let hash = |piece: &Self| piece.rest.as_ref().map(|hasher| hasher.finalize());
        let same_head =
            self.head == other.head || (ignore_case && self.head.eq_ignore_ascii_case(&other.head));
        same_head && hash(self) == hash(other)
    }
}

/// The white space before a token, or before the end.
#[derive(Default)]
pub struct Gap {
    pub all: Piece,
    pub line_breaks: u64,
    /// What follows the last line break, or all of it if there is none.
    pub indent: Piece,
}

/// Reads a stream as tokens, and the gaps before them.
pub struct Tokens<R> {
    reader: R,
    fold_case: bool,
    offset: u64,
    pub gap: Gap,
    pub gap_offset: u64,
    /// Empty at the end of the stream.
    pub token: Piece,
    pub token_offset: u64,
}

impl<R: BufRead> Tokens<R> {
    /// `offset` is where in its file `reader` stands.
    pub fn new(reader: R, offset: u64, fold_case: bool) -> Self {
        Self {
            reader,
            fold_case,
            offset,
            gap: Gap::default(),
            gap_offset: offset,
            token: Piece::default(),
            token_offset: offset,
        }
    }

    /// Reads the next gap, and the token after it.
    pub fn advance(&mut self) -> io::Result<()> {
        let Self {
            reader,
            gap,
            token,
            fold_case,
            ..
        } = self;
        gap.all.clear();
        gap.indent.clear();
        gap.line_breaks = 0;
        token.clear();

        self.gap_offset = self.offset;
        self.offset += take_while(reader, is_space, |bytes| {
            gap.all.push(bytes, false);
            let last_line = bytes
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |at| at + 1);
            if last_line > 0 {
                gap.line_breaks += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
                gap.indent.clear();
            }
            gap.indent.push(&bytes[last_line..], false);
        })?;
        self.token_offset = self.offset;
        self.offset += take_while(
            reader,
            |byte| !is_space(byte),
            |bytes| token.push(bytes, *fold_case),
        )?;
        Ok(())
    }
}

fn take_while(
    reader: &mut impl BufRead,
    belongs: impl Fn(u8) -> bool,
    mut keep: impl FnMut(&[u8]),
) -> io::Result<u64> {
    let mut taken = 0;
    loop {
        let chunk = reader.fill_buf()?;
        let end = chunk.iter().position(|&byte| !belongs(byte));
        let length = end.unwrap_or(chunk.len());
        keep(&chunk[..length]);
        reader.consume(length);
        taken += length as u64;
        if end.is_some() || length == 0 {
            return Ok(taken);
        }
    }
}
