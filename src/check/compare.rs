//! Finds the first difference between two streams of any size.

use std::io::{self, BufRead, Seek, SeekFrom};

use super::numbers;
use super::tokens::{Gap, Piece, Tokens, is_space};
use crate::model::{Comparison, Mode, Verdict};

/// Where the differing tokens start, or the differing gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub verdict: Verdict,
    pub in_space: bool,
    pub answer_offset: u64,
    pub output_offset: u64,
}

/// `None` if the output is accepted. A wrong token outranks an earlier fault of layout.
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
    let mut layout = None;
    loop {
        answer.advance()?;
        output.advance()?;
        if !same_token(&answer.token, &output.token, rules) {
            // At the end of a stream, the last token is a better place to show than what trails it.
            let place = |side: &Tokens<R>| {
                if side.token.is_empty() {
                    side.gap_offset
                } else {
                    side.token_offset
                }
            };
            return Ok(Some(Difference {
                verdict: Verdict::WrongAnswer,
                in_space: false,
                answer_offset: place(&answer),
                output_offset: place(&output),
            }));
        }
        let is_last = answer.token.is_empty();
        if layout.is_none()
            && !same_gap(
                &answer.gap,
                &output.gap,
                rules.mode,
                answer.gap_offset == 0,
                is_last,
            )
        {
            layout = Some(Difference {
                verdict: if rules.layout_is_wrong_answer {
                    Verdict::WrongAnswer
                } else {
                    Verdict::Presentation
                },
                in_space: true,
                answer_offset: answer.gap_offset,
                output_offset: output.gap_offset,
            });
        }
        if is_last {
            return Ok(layout);
        }
    }
}

/// The end of a token up to which the streams are equal, or `None` if they are equal throughout.
fn skip_equal_bytes(
    answer: &mut impl BufRead,
    output: &mut impl BufRead,
) -> io::Result<Option<u64>> {
    let (mut offset, mut token_end) = (0, 0);
    loop {
        let (left, right) = (answer.fill_buf()?, output.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok((!left.is_empty() || !right.is_empty()).then_some(token_end));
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
    answer.equals(output, rules.ignore_case)
        || match (answer.whole(), output.whole(), rules.tolerance) {
            (Some(answer), Some(output), Some(tolerance)) => {
                numbers::are_close(answer, output, tolerance)
            }
            _ => false,
        }
}

fn same_gap(answer: &Gap, output: &Gap, mode: Mode, is_first: bool, is_last: bool) -> bool {
    match mode {
        Mode::Exact => answer.all.equals(&output.all, false),
        Mode::Lines => {
            is_last
                || (answer.line_breaks == output.line_breaks
                    && answer.indent.equals(&output.indent, false))
        }
        Mode::Trimmed if is_first || is_last => true,
        Mode::Trimmed if answer.line_breaks == 0 => answer.all.equals(&output.all, false),
        Mode::Trimmed | Mode::Words => is_last || answer.line_breaks == output.line_breaks,
        Mode::Tokens => true,
    }
}

/// How many lines differ from the line in the same place, in streams that have as many.
pub fn differing_lines(
    answer: impl BufRead,
    output: impl BufRead,
    rules: Comparison,
) -> io::Result<u64> {
    let mut count = 0;
    for (answer, output) in answer.split(b'\n').zip(output.split(b'\n')) {
        count += u64::from(
            compare(io::Cursor::new(answer?), io::Cursor::new(output?), rules)?.is_some(),
        );
    }
    Ok(count)
}
