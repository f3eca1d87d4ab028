//! Finds the first difference between two streams of any size.

use std::io::{self, BufRead, Cursor, Seek, SeekFrom};

use super::numbers::are_close;
use super::tokens::{Piece, Tokens, is_space};
use crate::model::{Comparison, Mode, Verdict};

/// Where the differing tokens start, or the differing gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub verdict: Verdict,
    /// Whether only white space differs.
    pub in_space: bool,
    pub answer_offset: u64,
    pub output_offset: u64,
}

/// `None` if the output is accepted. A wrong token is reported even if white space differs earlier.
pub fn compare<R: BufRead + Seek>(
    mut answer: R,
    mut output: R,
    rules: Comparison,
) -> io::Result<Option<Difference>> {
    let Some(start) = skip_equal_bytes(&mut answer, &mut output)? else {
        return Ok(None);
    };
    answer.seek(SeekFrom::Start(start))?;
    output.seek(SeekFrom::Start(start))?;
    let mut answer = Tokens::new(answer, start, rules.ignore_case);
    let mut output = Tokens::new(output, start, rules.ignore_case);
    let gap_verdict = if rules.layout_is_wrong_answer {
        Verdict::WrongAnswer
    } else {
        Verdict::Presentation
    };
    let mut first_wrong_gap = None;
    loop {
        answer.advance()?;
        output.advance()?;
        if !same_token(&answer.token, &output.token, rules) {
            return Ok(Some(Difference {
                verdict: Verdict::WrongAnswer,
                in_space: false,
                answer_offset: answer.token_offset,
                output_offset: output.token_offset,
            }));
        }
        if first_wrong_gap.is_none() && !same_gap(&answer, &output, rules.mode) {
            first_wrong_gap = Some(Difference {
                verdict: gap_verdict,
                in_space: true,
                answer_offset: answer.gap.offset,
                output_offset: output.gap.offset,
            });
        }
        if answer.token.is_empty() {
            return Ok(first_wrong_gap);
        }
    }
}

/// The end of a token up to which the streams are equal, or `None` if they are equal throughout.
fn skip_equal_bytes(
    answer: &mut impl BufRead,
    output: &mut impl BufRead,
) -> io::Result<Option<u64>> {
    let mut offset = 0;
    let mut token_end = 0;
    loop {
        let left = answer.fill_buf()?;
        let right = output.fill_buf()?;
        if left.is_empty() && right.is_empty() {
            return Ok(None);
        }
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(Some(token_end));
        }
        let ends_token = |pair: &[u8]| !is_space(pair[0]) && is_space(pair[1]);
        if let Some(at) = left[..length].windows(2).rposition(ends_token) {
            token_end = offset + at as u64 + 1;
        }
        offset += length as u64;
        answer.consume(length);
        output.consume(length);
    }
}

fn same_token(answer: &Piece, output: &Piece, rules: Comparison) -> bool {
    if answer == output {
        return true;
    }
    match (answer.whole(), output.whole(), rules.tolerance) {
        (Some(answer), Some(output), Some(tolerance)) => are_close(answer, output, tolerance),
        _ => false,
    }
}

fn same_gap<R>(answer: &Tokens<R>, output: &Tokens<R>, mode: Mode) -> bool {
    let is_last = answer.token.is_empty();
    let same_breaks = answer.gap.line_breaks == output.gap.line_breaks;
    match mode {
        Mode::Exact => answer.gap.all == output.gap.all,
        _ if is_last => true,
        Mode::Lines => same_breaks && answer.gap.indent == output.gap.indent,
        Mode::Trimmed if answer.gap.offset == 0 => true,
        Mode::Trimmed if answer.gap.line_breaks == 0 => answer.gap.all == output.gap.all,
        Mode::Trimmed | Mode::Words => same_breaks,
        Mode::Tokens => true,
    }
}

/// How many lines differ, in two streams with the same number of lines.
pub fn differing_lines(
    answer: impl BufRead,
    output: impl BufRead,
    rules: Comparison,
) -> io::Result<u64> {
    let mut count = 0;
    for (answer, output) in answer.split(b'\n').zip(output.split(b'\n')) {
        if compare(Cursor::new(answer?), Cursor::new(output?), rules)?.is_some() {
            count += 1;
        }
    }
    Ok(count)
}
