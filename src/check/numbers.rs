//! Compares numbers within a tolerance.

use crate::model::{Integers, Tolerance};

/// A finite decimal number. `nan`, `inf` and hexadecimal are text.
fn parse(token: &[u8]) -> Option<f64> {
    let number = str::from_utf8(token).ok()?.parse::<f64>();
    number.ok().filter(|number| number.is_finite())
}

/// An integer of any length, so that it compares exactly.
#[derive(PartialEq)]
struct Integer<'a> {
    is_negative: bool,
    /// Without leading zeros.
    digits: &'a [u8],
}

fn integer(token: &[u8]) -> Option<Integer<'_>> {
    let digits = match token {
        [b'-' | b'+', digits @ ..] => digits,
        _ => token,
    };
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    Some(Integer {
        is_negative: token.starts_with(b"-") && zeros < digits.len(),
        digits: &digits[zeros..],
    })
}

/// Whether both tokens are numbers, and near enough.
pub fn are_close(answer: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
    if tolerance.integers == Integers::SameText && integer(answer).is_some() {
        return answer == output;
    }
    if tolerance.integers == Integers::SameOrReal
        && let Some(answer) = integer(answer)
        && let Some(output) = integer(output)
    {
        return answer == output;
    }
    let (Some(answer), Some(output)) = (parse(answer), parse(output)) else {
        return false;
    };
    let allowed = tolerance.absolute.max(tolerance.relative * answer.abs());
    // An error of exactly the tolerance must pass, however its decimals round to binary.
    let rounding = (f64::EPSILON * answer.abs().max(output.abs())).min(allowed / 1000.0);
    (answer - output).abs() <= allowed + rounding
}
