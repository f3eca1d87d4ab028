//! Comparing numbers within a tolerance.

use crate::model::Tolerance;

/// A finite decimal number. `nan`, `inf` and hexadecimal are text.
fn parse(token: &[u8]) -> Option<f64> {
    let is_decimal = token
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    let number: f64 = str::from_utf8(token)
        .ok()
        .filter(|_| is_decimal)?
        .parse()
        .ok()?;
    number.is_finite().then_some(number)
}

/// The sign and the digits, so that integers of any length compare exactly.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token
        .strip_prefix(b"-")
        .or(token.strip_prefix(b"+"))
        .unwrap_or(token);
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    let is_negative = token.starts_with(b"-") && zeros < digits.len();
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
        .then_some((is_negative, &digits[zeros..]))
}

/// Whether both tokens are numbers, and near enough.
pub fn are_close(answer: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
    if let (false, Some(answer), Some(output)) =
        (tolerance.covers_integers, integer(answer), integer(output))
    {
        return answer == output;
    }
    let (Some(answer), Some(output)) = (parse(answer), parse(output)) else {
        return false;
    };
    let allowed = tolerance.absolute.max(tolerance.relative * answer.abs());
    // An error of exactly the tolerance must not fail by how its decimals round to binary.
    let rounding = (f64::EPSILON * answer.abs().max(output.abs())).min(allowed / 1000.0);
    (answer - output).abs() <= allowed + rounding
}
