//! A format, once it has been read. `docs/format.md` has the notation.

use std::collections::HashSet;
use std::fmt;

use super::expression::{Bounds, Expression, INDEX, Name};

/// The description of an input.
#[derive(Clone, Debug)]
pub struct Format {
    /// As it was written.
    pub text: String,
    pub(super) steps: Vec<Step>,
    pub(super) name_count: usize,
    /// The names that some length or count goes by.
    pub(super) lengths: HashSet<Name>,
}

/// A place in a format's text, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// What is wrong with a format, and where.
#[derive(Debug)]
pub struct Mistake(pub Place, pub String);

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "line {}, column {}: {}",
            self.0.line, self.0.column, self.1
        )
    }
}

impl std::error::Error for Mistake {}

/// One or more lines of an input.
#[derive(Clone, Debug)]
pub enum Step {
    Line(Vec<Field>),
    Repeat(Repeat),
    Edges(Edges),
    /// The lines of one of several alternatives.
    Either(Vec<Vec<Step>>),
    /// A bound on a total over the whole input.
    Sum {
        place: Place,
        term: Expression,
        most: Expression,
    },
}

/// A block that comes several times.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub place: Place,
    pub count: Count,
    pub body: Vec<Step>,
    /// Whether each time is a test of its own.
    pub is_tests: bool,
}

/// What says how often a block comes.
#[derive(Clone, Debug)]
pub enum Count {
    Times(Expression),
    /// A line with a number in this range comes first.
    Announced(Bounds),
    /// This line comes last.
    Until(String),
    UntilEnd,
}

/// The lines of a tree or a graph. The first two fields are an edge's ends.
#[derive(Clone, Debug)]
pub struct Edges {
    pub place: Place,
    pub vertices: Expression,
    pub count: Expression,
    pub is_connected: bool,
    /// Whether each edge has its smaller end first.
    pub is_sorted: bool,
    pub fields: Vec<Field>,
}

/// A value on a line, or a list of them.
#[derive(Clone, Debug)]
pub struct Field {
    pub place: Place,
    /// It stands for a number's value, or a word's length.
    pub name: Option<Name>,
    /// Set for a list.
    pub length: Option<Bounds>,
    pub kind: Kind,
    pub is_distinct: bool,
    pub is_sorted: bool,
}

impl Field {
    /// What a list of its values is sorted by: as numbers if they are numbers, and else as text.
    pub fn sort_key<T: AsRef<str>>(&self, text: T) -> (Option<i128>, T) {
        let is_number = matches!(self.kind, Kind::Number { .. });
        (number_units(text.as_ref(), 18).filter(|_| is_number), text)
    }
}

/// What a value may be.
#[derive(Clone, Debug)]
pub enum Kind {
    /// The range is in units of the last decimal.
    Number {
        range: Bounds,
        decimals: u32,
    },
    /// Runs of characters, each with its length. If it `is_line`, it is the rest of the line.
    Word {
        parts: Vec<(Vec<char>, Bounds)>,
        is_line: bool,
    },
    OneOf(Vec<String>),
}

/// A fixed text, with `{index}` filled in.
pub fn filled(text: &str, values: &[i128]) -> String {
    text.replace("{index}", &values[INDEX].to_string())
}

/// `units` of the last of `decimals` places, as text.
pub fn number_text(units: i128, decimals: u32) -> String {
    if decimals == 0 {
        return units.to_string();
    }
    let (scale, sign) = (10_i128.pow(decimals), if units < 0 { "-" } else { "" });
    format!(
        "{sign}{}.{:0width$}",
        units.abs() / scale,
        units.abs() % scale,
        width = decimals as usize
    )
}

/// The reverse of `number_text`. Further decimals are cut off.
pub fn number_units(text: &str, decimals: u32) -> Option<i128> {
    let units: i128 = match text.split_once('.').filter(|_| decimals > 0) {
        Some((whole, part)) if part.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{whole}{part:0<width$.width$}", width = decimals as usize)
                .parse()
                .ok()?
        }
        _ => text
            .parse::<i128>()
            .ok()?
            .checked_mul(10_i128.pow(decimals))?,
    };
    Some(units.clamp(-super::expression::HUGE, super::expression::HUGE))
}

impl Format {
    /// Whether an input holds independent tests.
    pub fn has_tests(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step, Step::Repeat(Repeat { is_tests: true, .. })))
    }
}
