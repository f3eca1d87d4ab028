//! Reads the lines around an offset in a file of any size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::tokens::is_space;
use crate::model::{Line, Window};

const LINES_BEFORE: usize = 2;
const LINES: usize = 40;
const WIDENED_LINES: usize = 2000;
/// How much of a line is kept.
pub const LINE_BYTES: u64 = 400;
/// How much of a long line is kept before the offset.
const BYTES_BEFORE: u64 = 24;

pub type Reader = BufReader<File>;

pub fn open(path: &Path) -> io::Result<Reader> {
    Ok(BufReader::with_capacity(64 << 10, File::open(path)?))
}

/// The start of a file.
pub fn first_lines(path: &Path) -> io::Result<Window> {
    let mut reader = open(path)?;
    Place::find(&mut reader, 0)?.window(&mut reader)
}

/// `window` with many more lines after it.
pub fn widen(path: &Path, window: &Window) -> io::Result<Window> {
    let mut reader = open(path)?;
    for _ in 0..window.lines_before + window.lines.len() as u64 {
        reader.skip_until(b'\n')?;
    }
    let mut wider = window.clone();
    while wider.lines.len() < WIDENED_LINES && !reader.fill_buf()?.is_empty() {
        wider.lines.push(read_line(&mut reader, 0)?);
    }
    Ok(wider)
}

/// An offset in a file, with its line and token numbers from 1.
pub struct Place {
    pub offset: u64,
    pub line: u64,
    pub token: u64,
    /// The offsets of the few lines before this one, and then of this one.
    line_starts: Vec<u64>,
}

impl Place {
    pub fn find(reader: &mut Reader, offset: u64) -> io::Result<Self> {
        let mut line = 1;
        let mut line_starts = vec![0];
        scan(reader, 0, offset, |start, chunk| {
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            let last_breaks = memchr::memrchr_iter(b'\n', chunk).take(LINES_BEFORE + 1);
            line_starts.extend(last_breaks.map(|at| start + at as u64 + 1));
            line_starts.sort_unstable();
            line_starts.drain(..line_starts.len().saturating_sub(LINES_BEFORE + 1));
        })?;

        let line_start = line_starts[line_starts.len() - 1];
        let mut token = 0;
        let mut after_space = true;
        scan(reader, line_start, offset + 1, |_, chunk| {
            for &byte in chunk {
                token += u64::from(after_space && !is_space(byte));
                after_space = is_space(byte);
            }
        })?;
        Ok(Self {
            offset,
            line,
            token,
            line_starts,
        })
    }

    /// The lines around this place.
    pub fn window(&self, reader: &mut Reader) -> io::Result<Window> {
        let focus = self.line_starts.len() - 1;
        let line_start = self.line_starts[focus];
        let total_lines = self.line - 1 + count_lines_from(reader, line_start)?;
        let column = self.offset - line_start;
        let skipped = if column > LINE_BYTES / 2 {
            column - BYTES_BEFORE
        } else {
            0
        };
        reader.seek(SeekFrom::Start(self.line_starts[0]))?;
        let mut lines = Vec::new();
        while lines.len() < LINES && !reader.fill_buf()?.is_empty() {
            let cut_before = if lines.len() == focus { skipped } else { 0 };
            lines.push(read_line(reader, cut_before)?);
        }
        Ok(Window {
            lines_before: self.line - 1 - focus as u64,
            lines,
            total_lines,
            focus,
            focus_column: (column - skipped) as usize,
        })
    }
}

/// A last line with no line break counts too.
fn count_lines_from(reader: &mut Reader, start: u64) -> io::Result<u64> {
    let mut line_breaks = 0;
    let mut has_open_line = false;
    scan(reader, start, u64::MAX, |_, chunk| {
        line_breaks += memchr::memchr_iter(b'\n', chunk).count() as u64;
        has_open_line = !chunk.ends_with(b"\n");
    })?;
    Ok(line_breaks + u64::from(has_open_line))
}

/// Calls `visit` with the offset and the bytes of each chunk from `start` up to `end`.
fn scan(
    reader: &mut Reader,
    mut start: u64,
    end: u64,
    mut visit: impl FnMut(u64, &[u8]),
) -> io::Result<()> {
    reader.seek(SeekFrom::Start(start))?;
    let mut reader = reader.take(end - start);
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(());
        }
        visit(start, chunk);
        start += length as u64;
        reader.consume(length);
    }
}

fn read_line(reader: &mut Reader, cut_before: u64) -> io::Result<Line> {
    let mut bytes = Vec::new();
    reader.seek_relative(cut_before as i64)?;
    reader.take(LINE_BYTES).read_until(b'\n', &mut bytes)?;
    let cut_after = if bytes.ends_with(b"\n") {
        0
    } else {
        reader.skip_until(b'\n')? as u64
    };
    let mut kept = &bytes[..];
    if cut_before > 0 {
        kept = trim_partial_start(kept);
    }
    if cut_after > 0 {
        kept = trim_partial_end(kept);
    }
    Ok(Line {
        bytes: kept.to_vec(),
        cut_before,
        cut_after,
    })
}

/// Drops the rest of a UTF-8 character whose start was cut off.
pub fn trim_partial_start(bytes: &[u8]) -> &[u8] {
    let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
    &bytes[bytes.iter().take(3).take_while(is_continuation).count()..]
}

/// Drops the start of a UTF-8 character whose rest was cut off.
pub fn trim_partial_end(bytes: &[u8]) -> &[u8] {
    let last_chunk = bytes.utf8_chunks().last();
    &bytes[..bytes.len() - last_chunk.map_or(0, |chunk| chunk.invalid().len())]
}
