//! Describes a difference in one sentence.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::compare::Difference;
use super::tokens::is_space;
use super::window::{LINE_BYTES, Place, Reader, open, trim_partial_end, trim_partial_start};
use crate::model::{Mismatch, Position, Window};
use crate::text::{count, escape};

/// How much of a token is quoted.
const QUOTED_BYTES: usize = 24;
const END: &str = "the end of the output";

/// A sentence about the difference, and the lines around it.
pub fn explain(
    answer: &Path,
    output: &Path,
    difference: Difference,
) -> io::Result<(String, Mismatch)> {
    let mut answer = open(answer)?;
    let mut output = open(output)?;
    let in_space = difference.in_space;
    let mut skipped = common_prefix_length(&mut answer, &mut output, difference)?;
    if !in_space {
        // A token that is too long to quote is quoted from shortly before it differs.
        skipped = skipped.saturating_sub(QUOTED_BYTES as u64 - 8);
    }
    let is_inside = !in_space && skipped > 0;
    let mut answer = Side::read(&mut answer, difference.answer_offset + skipped, is_inside)?;
    let mut output = Side::read(&mut output, difference.output_offset + skipped, is_inside)?;
    let (sentence, position) = if in_space {
        describe_gaps(&answer, &output)
    } else {
        answer.focus_missing_line(&output);
        output.focus_missing_line(&answer);
        describe_tokens(&answer, &output)
    };
    let mismatch = Mismatch {
        position,
        in_space,
        differing_lines: None,
        answer: answer.window,
        output: output.window,
    };
    Ok((sentence, mismatch))
}

/// How many bytes the two tokens, or the two gaps, have in common at their start.
fn common_prefix_length(
    answer: &mut Reader,
    output: &mut Reader,
    difference: Difference,
) -> io::Result<u64> {
    answer.seek(SeekFrom::Start(difference.answer_offset))?;
    output.seek(SeekFrom::Start(difference.output_offset))?;
    let mut length = 0;
    let mut is_gap = None;
    for (expected, got) in answer.bytes().zip(output.bytes()) {
        let byte = expected?;
        if byte != got? || *is_gap.get_or_insert(is_space(byte)) != is_space(byte) {
            break;
        }
        length += 1;
    }
    Ok(length)
}

fn describe_gaps(answer: &Side, output: &Side) -> (String, Position) {
    let line = output.place.line;
    let expected = answer.describe_gap();
    let got = output.describe_gap();
    let sentence = format!("line {line}: the tokens are right, but expected {expected}, got {got}");
    (sentence, Position { line, token: None })
}

fn describe_tokens(answer: &Side, output: &Side) -> (String, Position) {
    // An output that ends early has no token to point at, so the answer gives the place.
    let side = if output.has_token() { output } else { answer };
    let Place { line, token, .. } = side.place;
    let expected = answer.describe_token();
    let got = if !output.has_token() && output.place.offset == 0 {
        "no output".to_owned()
    } else {
        output.describe_token()
    };
    let sentence = format!("line {line}, token {token}: expected {expected}, got {got}");
    let token = Some(token);
    (sentence, Position { line, token })
}

/// The answer or the output, at the difference.
struct Side {
    place: Place,
    /// The first bytes from `place` on.
    bytes: Vec<u8>,
    /// Whether the token starts before `place`.
    is_inside_token: bool,
    window: Window,
}

impl Side {
    fn read(reader: &mut Reader, offset: u64, is_inside_token: bool) -> io::Result<Self> {
        let place = Place::find(reader, offset)?;
        let mut bytes = Vec::new();
        reader.seek(SeekFrom::Start(place.offset))?;
        reader.take(LINE_BYTES).read_to_end(&mut bytes)?;
        Ok(Self {
            window: place.window(reader)?,
            place,
            bytes,
            is_inside_token,
        })
    }

    fn has_token(&self) -> bool {
        self.bytes.first().is_some_and(|&byte| !is_space(byte))
    }

    /// If this side ends where `other` starts another line, points at the line that is missing.
    fn focus_missing_line(&mut self, other: &Self) {
        if !self.has_token() && self.place.offset > 0 && other.place.token == 1 {
            self.window.focus_next_line();
        }
    }

    fn describe_token(&self) -> String {
        if !self.has_token() {
            return END.to_owned();
        }
        let token = self.bytes.iter().take_while(|&&byte| !is_space(byte));
        let length = token.count();
        let mut kept = &self.bytes[..length.min(QUOTED_BYTES)];
        let mut before = "";
        if self.is_inside_token {
            kept = trim_partial_start(kept);
            before = "…";
        }
        if length > QUOTED_BYTES {
            return format!("{before}{}…", escape(trim_partial_end(kept)));
        }
        format!("{before}{}", escape(kept))
    }

    fn describe_gap(&self) -> String {
        match self.bytes.first() {
            None => END.to_owned(),
            Some(b' ') => match self.bytes.iter().take_while(|&&byte| byte == b' ').count() {
                1 => "a space".to_owned(),
                spaces => count(spaces, "space"),
            },
            Some(b'\n') => "a line break".to_owned(),
            Some(b'\t') => "a tab".to_owned(),
            Some(b'\r') => "a carriage return".to_owned(),
            Some(&byte) if is_space(byte) => escape([byte]),
            Some(_) => self.describe_token(),
        }
    }
}
