//! Cuts out the lines around a difference, and puts the difference in words.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::compare::Difference;
use super::tokens::is_space;
use crate::model::{Line, Mismatch, Position, Window};
use crate::text::{count, escape};

const LINES_BEFORE: usize = 2;
const LINES: usize = 40;
const WIDENED_LINES: usize = 2000;
const LINE_BYTES: u64 = 400;
/// How much of a long line is kept before the difference.
const LEAD: u64 = 24;
const QUOTED_BYTES: usize = 24;

type Reader = BufReader<File>;

/// The start of a file.
pub fn first_lines(path: &Path) -> io::Result<Window> {
    let mut reader = open(path)?;
    let place = Place::find(&mut reader, 0)?;
    window(&mut reader, &place)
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

/// A sentence on the difference, and the lines around it.
pub fn explain(
    answer: &Path,
    output: &Path,
    difference: Difference,
) -> io::Result<(String, Mismatch)> {
    let (mut answer, mut output) = (open(answer)?, open(output)?);
    let (mut answer_offset, mut output_offset) =
        (difference.answer_offset, difference.output_offset);
    let shared = shared_bytes(&mut answer, answer_offset, &mut output, output_offset)?;
    let ends = |reader: &mut Reader, offset| {
        Ok::<_, io::Error>(
            peek(reader, offset)?
                .first()
                .is_none_or(|&byte| is_space(byte)),
        )
    };
    let answer_ends = !difference.in_space && ends(&mut answer, answer_offset)?;
    let output_ends = !difference.in_space && ends(&mut output, output_offset)?;

    // A token too long to quote is quoted from near where it differs.
    let skipped = if difference.in_space {
        shared
    } else {
        shared.saturating_sub(QUOTED_BYTES as u64 - 8)
    };
    answer_offset += skipped;
    output_offset += skipped;
    let answer_place = Place::find(&mut answer, answer_offset)?;
    let output_place = Place::find(&mut output, output_offset)?;
    let (expected, got) = (
        peek(&mut answer, answer_offset)?,
        peek(&mut output, output_offset)?,
    );

    // An output that ends early has no token to point at, so the answer gives the place.
    let place = if output_ends {
        &answer_place
    } else {
        &output_place
    };
    let (line, token) = (place.line, place.token);
    let mut mismatch = Mismatch {
        position: Position {
            line,
            token: if difference.in_space {
                None
            } else {
                Some(token)
            },
        },
        in_space: difference.in_space,
        differing_lines: None,
        answer: window(&mut answer, &answer_place)?,
        output: window(&mut output, &output_place)?,
    };
    let quote = |bytes: &[u8]| quote_token(bytes, skipped > 0);
    let sentence = if difference.in_space {
        format!(
            "line {line}: the tokens are right, but expected {}, got {}",
            name_space(&expected),
            name_space(&got)
        )
    } else if output_ends {
        if answer_place.token == 1 && output_offset > 0 {
            mismatch.output.focus_next_line();
        }
        let what = if output_offset == 0 {
            "no output"
        } else {
            "the end of the output"
        };
        format!(
            "line {line}, token {token}: expected {}, got {what}",
            quote(&expected)
        )
    } else if answer_ends {
        if token == 1 && answer_offset > 0 {
            mismatch.answer.focus_next_line();
        }
        format!(
            "line {line}, token {token}: expected the end of the output, got {}",
            quote(&got)
        )
    } else {
        format!(
            "line {line}, token {token}: expected {}, got {}",
            quote(&expected),
            quote(&got)
        )
    };
    Ok((sentence, mismatch))
}

fn open(path: &Path) -> io::Result<Reader> {
    Ok(BufReader::with_capacity(64 << 10, File::open(path)?))
}

fn peek(reader: &mut Reader, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.seek(SeekFrom::Start(offset))?;
    reader.take(LINE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// How far two tokens, or two gaps, agree.
fn shared_bytes(
    answer: &mut Reader,
    answer_offset: u64,
    output: &mut Reader,
    output_offset: u64,
) -> io::Result<u64> {
    answer.seek(SeekFrom::Start(answer_offset))?;
    output.seek(SeekFrom::Start(output_offset))?;
    let (mut shared, mut kind) = (0, None);
    for (left, right) in answer.bytes().zip(output.bytes()) {
        let (left, right) = (left?, right?);
        if left != right || *kind.get_or_insert(is_space(left)) != is_space(left) {
            break;
        }
        shared += 1;
    }
    Ok(shared)
}

fn quote_token(bytes: &[u8], is_continued: bool) -> String {
    let token = bytes
        .split(|&byte| is_space(byte))
        .next()
        .unwrap_or_default();
    let kept = whole_characters(
        &token[..token.len().min(QUOTED_BYTES)],
        is_continued,
        token.len() > QUOTED_BYTES,
    );
    let before = if is_continued { "…" } else { "" };
    let after = if token.len() > QUOTED_BYTES {
        "…"
    } else {
        ""
    };
    format!("{before}{}{after}", escape(kept))
}

/// Drops what is left of a character that a cut went through.
fn whole_characters(bytes: &[u8], cut_before: bool, cut_after: bool) -> &[u8] {
    let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
    let start = if cut_before {
        bytes.iter().take(3).take_while(is_continuation).count()
    } else {
        0
    };
    let bytes = &bytes[start..];
    let broken = bytes
        .utf8_chunks()
        .last()
        .filter(|_| cut_after)
        .map_or(0, |chunk| chunk.invalid().len());
    &bytes[..bytes.len() - broken]
}

fn name_space(bytes: &[u8]) -> String {
    match bytes.first() {
        None => "the end of the output".to_owned(),
        Some(b' ') => match bytes.iter().take_while(|&&byte| byte == b' ').count() {
            1 => "a space".to_owned(),
            spaces => count(spaces, "space"),
        },
        Some(b'\n') => "a line break".to_owned(),
        Some(b'\t') => "a tab".to_owned(),
        Some(b'\r') => "a carriage return".to_owned(),
        Some(&byte) if is_space(byte) => escape([byte]),
        Some(_) => quote_token(bytes, false),
    }
}

/// An offset in a file, by line and token.
struct Place {
    offset: u64,
    line: u64,
    token: u64,
    /// Where this line starts, after where the few before it do.
    line_starts: Vec<u64>,
}

impl Place {
    fn find(reader: &mut Reader, offset: u64) -> io::Result<Self> {
        let mut place = Self {
            offset,
            line: 1,
            token: 0,
            line_starts: vec![0],
        };
        scan(reader, 0, offset, |start, chunk| {
            place.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            let last = memchr::memrchr_iter(b'\n', chunk).take(LINES_BEFORE + 1);
            place
                .line_starts
                .extend(last.map(|at| start + at as u64 + 1));
            place.line_starts.sort_unstable();
            place
                .line_starts
                .drain(..place.line_starts.len().saturating_sub(LINES_BEFORE + 1));
        })?;
        let mut after_space = true;
        scan(reader, place.line_start(), offset + 1, |_, chunk| {
            for &byte in chunk {
                place.token += u64::from(after_space && !is_space(byte));
                after_space = is_space(byte);
            }
        })?;
        Ok(place)
    }

    fn line_start(&self) -> u64 {
        self.line_starts.last().copied().unwrap_or(0)
    }
}

/// Hands each chunk from `start` up to `end` to `visit`, with its offset.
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

fn window(reader: &mut Reader, place: &Place) -> io::Result<Window> {
    let focus = place.line_starts.len() - 1;
    let mut total_lines = place.line - 1;
    let mut has_open_line = false;
    scan(reader, place.line_start(), u64::MAX, |_, chunk| {
        total_lines += memchr::memchr_iter(b'\n', chunk).count() as u64;
        has_open_line = !chunk.ends_with(b"\n");
    })?;

    reader.seek(SeekFrom::Start(place.line_starts[0]))?;
    let column = place.offset - place.line_start();
    let skipped = if column > LINE_BYTES / 2 {
        column - LEAD
    } else {
        0
    };
    let mut lines = Vec::new();
    while lines.len() < LINES && !reader.fill_buf()?.is_empty() {
        lines.push(read_line(
            reader,
            if lines.len() == focus { skipped } else { 0 },
        )?);
    }
    Ok(Window {
        lines_before: place.line - 1 - focus as u64,
        lines,
        total_lines: total_lines + u64::from(has_open_line),
        focus,
        focus_column: (column - skipped) as usize,
    })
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
    let bytes = whole_characters(&bytes, cut_before > 0, cut_after > 0).to_vec();
    Ok(Line {
        bytes,
        cut_before,
        cut_after,
    })
}
