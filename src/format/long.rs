//! Integers that may be too long for arithmetic, such as those of `0..10^1000`. They stay text.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::expression::{Bounds, Expression, HUGE, Name, Operator};

/// The range of a field whose upper bound is a power of ten above `HUGE`, or one less than that.
#[derive(Clone, Debug)]
pub struct LongRange {
    /// As it is written.
    pub bounds: Bounds,
    exponent: usize,
    includes_power: bool,
}

/// The text of each long integer that has a name.
pub type LongValues = HashMap<Name, String>;

impl LongRange {
    /// `None` if the bounds are not those of a long integer.
    pub fn of(bounds: &Bounds) -> Option<Self> {
        let includes_power = exponent_of(&bounds.high).is_some();
        let exponent = exponent_of(&bounds.high).or(exponent_of(&bounds.high.clone().plus(1)))?;
        Some(Self {
            bounds: bounds.clone(),
            exponent,
            includes_power,
        })
    }

    /// How many digits a value may have, apart from the power of ten itself.
    pub fn digits(&self) -> usize {
        self.exponent
    }

    /// The lower bound. `None` if it is negative and long too: the range is then symmetric.
    pub fn low(&self, values: &[i128], longs: &LongValues) -> Option<String> {
        let earlier = |low: Expression| match low {
            Expression::Name(name) => longs.get(&name),
            _ => None,
        };
        if let Some(text) = earlier(self.bounds.low.clone()) {
            return Some(text.clone());
        }
        if let Some(text) = earlier(self.bounds.low.clone().plus(-1))
            && !text.starts_with('-')
        {
            return Some(successor(text));
        }
        match self.bounds.low.value(values) {
            low if low <= 1 - HUGE => None,
            low => Some(low.to_string()),
        }
    }

    pub fn contains(&self, text: &str, values: &[i128], longs: &LongValues) -> bool {
        let digits = text.trim_start_matches('-');
        let is_power = digits.trim_end_matches('0') == "1" && digits.len() == self.exponent + 1;
        let low = self.low(values, longs);
        (digits.len() <= self.exponent || (is_power && self.includes_power))
            && low.is_none_or(|low| compare(text, &low).is_ge())
    }
}

/// One more than a number that is not negative.
fn successor(digits: &str) -> String {
    let start = digits.trim_end_matches('9');
    let zeros = "0".repeat(digits.len() - start.len());
    match start.as_bytes().split_last() {
        Some((last, before)) => {
            format!("{}{}{zeros}", &start[..before.len()], char::from(last + 1))
        }
        None => format!("1{zeros}"),
    }
}

/// `e`, if the expression is `10^e` and that is above `HUGE`.
fn exponent_of(expression: &Expression) -> Option<usize> {
    let Expression::Binary(Operator::Power, sides) = expression else {
        return None;
    };
    if sides[0] != Expression::Number(10) || !sides[1].names().is_empty() {
        return None;
    }
    let exponent = u32::try_from(sides[1].value(&[])).ok()?;
    if exponent <= HUGE.ilog10() {
        return None;
    }
    Some(exponent as usize)
}

/// The value of an integer of any length, or the nearest one that arithmetic allows.
/// `None` if the text is not an integer, or has a leading zero.
pub fn nearest_value(text: &str) -> Option<i128> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let has_leading_zero = digits.starts_with('0') && text != "0";
    if digits.is_empty() || has_leading_zero || !digits.bytes().all(|it| it.is_ascii_digit()) {
        return None;
    }
    let nearest = if digits == text { HUGE } else { -HUGE };
    Some(text.parse().unwrap_or(nearest).clamp(-HUGE, HUGE))
}

/// Compares two integers of any length.
pub fn compare(left: &str, right: &str) -> Ordering {
    let by_digits = (left.len(), left).cmp(&(right.len(), right));
    match (left.starts_with('-'), right.starts_with('-')) {
        (false, false) => by_digits,
        (true, true) => by_digits.reverse(),
        (true, false) => Ordering::Less,
        (false, true) => Ordering::Greater,
    }
}
