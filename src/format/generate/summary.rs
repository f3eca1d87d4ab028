//! Says in a few words what a shaped input holds, from what was really written.

use super::shape::Shape;
use crate::format::print::short;
use crate::format::syntax::{Field, Kind, Location, number_text};

/// So many parameters are named.
const MOST_NAMED: usize = 4;

/// What has been written so far.
#[derive(Default)]
pub struct Summary {
    /// Such as "n = 5", for each parameter of the first test.
    parameters: Vec<(Location, String)>,
    /// The first value, with its decimals.
    first_value: Option<(i128, u32)>,
    has_different_values: bool,
    has_words: bool,
    /// How many values or letters are as the shape wants them, and how many it could not have.
    followed: u64,
    missed: u64,
}

impl Summary {
    /// `value` is a number's value, or the length of anything else.
    pub fn add_parameter(&mut self, field: &Field, value: i128) {
        let Some(label) = &field.label else {
            return;
        };
        let text = match field.kind {
            Kind::Number { decimals, .. } => format!("{label} = {}", shown(value, decimals)),
            _ => format!("|{label}| = {}", shown(value, 0)),
        };
        match self.parameters.iter_mut().find(|it| it.0 == field.location) {
            Some((_, earlier)) => *earlier = text,
            None => self.parameters.push((field.location, text)),
        }
    }

    pub fn add_value(&mut self, units: i128, decimals: u32) {
        let first = self.first_value.get_or_insert((units, decimals));
        self.has_different_values |= *first != (units, decimals);
    }

    pub fn add_word(&mut self) {
        self.has_words = true;
        self.add_other_value();
    }

    /// For a value that is not a plain number or a word.
    pub fn add_other_value(&mut self) {
        self.has_different_values = true;
    }

    /// Counts a value or a letter for which the shape had a wish.
    pub fn add_wish(&mut self, is_met: bool) {
        if is_met {
            self.followed += 1;
        } else {
            self.missed += 1;
        }
    }

    /// Such as "n = 200000, all values 1e9". `tests` is their number, if the format has them.
    pub fn describe(&self, shape: Shape, tests: Option<u64>) -> String {
        let mut parts = Vec::new();
        match tests {
            Some(1) => parts.push("1 test".to_owned()),
            Some(tests) => parts.push(format!("{tests} tests")),
            None => {}
        }
        for (at, (location, text)) in self.parameters.iter().enumerate() {
            if at < MOST_NAMED || shape == Shape::Small(*location) {
                parts.push(text.clone());
            }
        }
        parts.extend(self.describe_values(shape));
        if parts.is_empty() {
            return "the largest input".to_owned();
        }
        parts.join(", ")
    }

    fn describe_values(&self, shape: Shape) -> Option<String> {
        let mut words = shape.words()?;
        let is_constant = matches!(shape, Shape::Highest | Shape::Lowest | Shape::Equal);
        if is_constant && self.has_words && self.first_value.is_none() {
            words = "one letter";
        }
        match self.first_value {
            _ if shape == Shape::Smallest => {}
            Some((units, decimals)) if !self.has_different_values && !shape.is_graph() => {
                return Some(format!("all values {}", shown(units, decimals)));
            }
            None if !self.has_different_values => return None,
            _ if self.missed > self.followed => return Some("random".to_owned()),
            _ if self.missed > self.followed / 100 => return Some(format!("partly {words}")),
            _ => {}
        }
        Some(words.to_owned())
    }
}

/// Writes 1000000 as `1e6`, and a smaller number in full.
fn shown(units: i128, decimals: u32) -> String {
    let unit = 10_i128.pow(decimals);
    if units % unit != 0 {
        return number_text(units, decimals);
    }
    let whole = units / unit;
    if whole % 1_000_000 == 0 {
        return short(whole);
    }
    whole.to_string()
}
