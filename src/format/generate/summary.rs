//! Says in a few words what a shaped input holds, from what was really written.

use std::fmt;

use super::shape::Shape;
use crate::format::print::short;
use crate::format::syntax::{Field, Kind, Location, number_text};

/// So many parameters are named.
const MOST_NAMED: usize = 4;

/// What has been written so far.
#[derive(Default)]
pub struct Summary {
    parameters: Vec<Parameter>,
    /// The first value, with its decimals.
    first_value: Option<(i128, u32)>,
    has_different_values: bool,
    has_words: bool,
    /// How many values or letters are as the shape wants them, and how many it could not have.
    followed: u64,
    missed: u64,
}

/// A named parameter, or the length of a word.
struct Parameter {
    location: Location,
    name: String,
    /// The highest in any test.
    units: i128,
    decimals: u32,
    differs_between_tests: bool,
}

impl Parameter {
    fn new(field: &Field, units: i128) -> Option<Self> {
        let label = field.label.as_ref()?;
        let (name, decimals) = match field.kind {
            Kind::Number { decimals, .. } => (label.clone(), decimals),
            _ => (format!("|{label}|"), 0),
        };
        Some(Self {
            location: field.location,
            name,
            units,
            decimals,
            differs_between_tests: false,
        })
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relation = if self.differs_between_tests {
            "up to"
        } else {
            "="
        };
        write!(
            formatter,
            "{} {relation} {}",
            self.name,
            shown(self.units, self.decimals)
        )
    }
}

impl Summary {
    /// `units` is a number's value, or the length of anything else.
    pub fn add_parameter(&mut self, field: &Field, units: i128, is_first_test: bool) {
        let location = field.location;
        let Some(known) = self
            .parameters
            .iter_mut()
            .find(|it| it.location == location)
        else {
            self.parameters.extend(Parameter::new(field, units));
            return;
        };
        // The first test is written again after a dead end.
        if is_first_test {
            known.units = units;
        }
        known.differs_between_tests |= units != known.units;
        known.units = known.units.max(units);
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
        for (at, parameter) in self.parameters.iter().enumerate() {
            if at < MOST_NAMED || shape == Shape::Small(parameter.location) {
                parts.push(parameter.to_string());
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
