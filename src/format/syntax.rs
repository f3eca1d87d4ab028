//! The syntax tree of a format. `docs/format.md` has the notation.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;

use super::condition::Condition;
use super::expression::{Bounds, Expression, HUGE, INDEX, Interval, Name};
use super::long::LongRange;

/// Starts a comment that holds a condition which the format does not check.
pub const NOT_CHECKED: &str = "# not checked: ";

/// Starts a comment that lists what is a guess in its line.
pub const GUESS: &str = "# guess: ";

/// Starts a comment with words in quotes, which generated words often are or contain.
pub const FAVOURED: &str = "# favoured words: ";

/// The description of an input.
#[derive(Clone, Debug)]
pub struct Format {
    /// As it was written.
    pub text: String,
    pub(super) favoured_words: Vec<String>,
    pub(super) steps: Vec<Step>,
    /// The least and the greatest value of each name.
    pub(super) ranges: Vec<Interval>,
    pub(super) sum_count: usize,
    /// The names that are used in some length or count.
    pub(super) length_names: HashSet<Name>,
}

impl Format {
    /// Whether an input holds independent tests.
    pub fn has_tests(&self) -> bool {
        let is_tests = |step: &Step| matches!(step, Step::Repeat(repeat) if repeat.is_tests);
        self.steps.iter().any(is_tests)
    }

    /// The conditions of the statement that its comments say it does not check.
    pub fn unchecked(&self) -> Vec<String> {
        let comments = self
            .text
            .lines()
            .filter_map(|line| line.trim().strip_prefix(NOT_CHECKED));
        comments.map(str::to_owned).collect()
    }

    /// Whether some length or count depends on `index`.
    pub(super) fn has_length_by_index(&self) -> bool {
        self.length_names.contains(&INDEX)
    }

    /// The name of `field`, if some length or count uses it.
    pub(super) fn length_name(&self, field: &Field) -> Option<Name> {
        field.name.filter(|name| self.length_names.contains(name))
    }
}

/// A position in a format's text, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

/// What is wrong with a format, and where.
#[derive(Debug)]
pub struct SyntaxError {
    pub location: Location,
    message: String,
}

impl SyntaxError {
    pub(super) fn new(location: Location, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { location, message }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.location, self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// One or more lines of an input.
#[derive(Clone, Debug)]
pub enum Step {
    Line(Vec<Field>),
    Repeat(Repeat),
    Edges(Edges),
    /// The lines of one of several alternatives.
    Either(Vec<Vec<Step>>),
    Sum(Sum),
    /// A condition on the fields before it.
    Where(Location, Condition),
}

/// A limit on a total over the whole input.
#[derive(Clone, Debug)]
pub struct Sum {
    /// The place of its total among those of the format, from 0.
    pub id: usize,
    pub location: Location,
    pub term: Expression,
    pub limit: Expression,
}

/// A block that is repeated.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub location: Location,
    pub count: Count,
    pub body: Vec<Step>,
    /// The names that the body defines start here.
    pub first_name: Name,
    /// Whether each repetition is an independent test.
    pub is_tests: bool,
    /// Whether no two repetitions are the same.
    pub is_distinct: bool,
}

impl Repeat {
    /// The fields on the block's own lines.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.body.iter().flat_map(|step| match step {
            Step::Line(fields) => &fields[..],
            _ => &[],
        })
    }
}

/// How often a block is repeated.
#[derive(Clone, Debug)]
pub enum Count {
    Times(Expression),
    /// A line with a number in this range comes first.
    Announced(Bounds),
    /// This line comes last.
    Until(String),
    UntilEnd,
}

/// The lines of a tree or a graph.
#[derive(Clone, Debug)]
pub struct Edges {
    pub location: Location,
    pub vertices: Expression,
    pub count: Expression,
    pub is_connected: bool,
    /// Whether each edge has its smaller end first.
    pub is_sorted: bool,
    /// The number of the first vertex: 0 or 1.
    pub first_vertex: usize,
    /// The fields after the two ends.
    pub fields: Vec<Field>,
}

impl Edges {
    /// All the fields of a line.
    pub fn with_ends(&self) -> Vec<Field> {
        let first = self.first_vertex as i128;
        let range = Bounds {
            low: Expression::Number(first),
            high: self.vertices.clone().plus(first - 1),
        };
        let end = Field {
            location: self.location,
            ..Field::new(Kind::Number { range, decimals: 0 })
        };
        [vec![end; 2], self.fields.clone()].concat()
    }
}

/// A value on a line, or a list of them.
#[derive(Clone, Debug)]
pub struct Field {
    pub location: Location,
    pub label: Option<String>,
    /// It stands for a number's value, a word's length, or a list's sum.
    pub name: Option<Name>,
    /// Set for a list.
    pub length: Option<Bounds>,
    pub kind: Kind,
    pub is_distinct: bool,
    pub is_sorted: bool,
}

impl Field {
    /// A single value with no name.
    pub fn new(kind: Kind) -> Self {
        Self {
            location: Location::default(),
            label: None,
            name: None,
            length: None,
            kind,
            is_distinct: false,
            is_sorted: false,
        }
    }

    /// Numbers sort by value, and everything else as text.
    pub fn sort_key<T: AsRef<str> + Ord>(&self, text: T) -> impl Ord + use<T> {
        let length = text.as_ref().len() as i128;
        match self.kind {
            Kind::Number { .. } => (number_units(text.as_ref(), MAX_DECIMALS), None, Some(text)),
            Kind::Long(_) if text.as_ref().starts_with('-') => {
                (Some(-length), Some(Reverse(text)), None)
            }
            Kind::Long(_) => (Some(length), None, Some(text)),
            _ => (None, None, Some(text)),
        }
    }

    /// Whether it is a single value that is `distinct` or `sorted` over the rounds of its block.
    pub fn is_column(&self) -> bool {
        self.length.is_none() && (self.is_distinct || self.is_sorted)
    }

    /// Whether it is a list whose length the input does not give.
    pub fn has_open_length(&self) -> bool {
        self.length.as_ref().is_some_and(|it| it.exact().is_none())
    }

    /// What the field's name stands for now, or 0 if it has no name.
    pub fn bound_value(&self, values: &[i128]) -> i128 {
        self.name.map_or(0, |name| values[name])
    }

    /// Gives the field's name its `value`, if it has a name.
    pub fn bind(&self, value: i128, values: &mut [i128]) {
        if let Some(name) = self.name {
            values[name] = value;
        }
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
    Long(LongRange),
    /// If it `is_line`, it may have spaces.
    Word {
        parts: Vec<WordPart>,
        is_line: bool,
    },
    OneOf(Vec<String>),
}

impl Kind {
    /// A word of one part.
    pub fn word(characters: Vec<char>, length: Bounds, is_line: bool) -> Self {
        let parts = vec![WordPart { characters, length }];
        Self::Word { parts, is_line }
    }

    /// The names in its bounds and lengths.
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Number { range, .. } => range.names(),
            Self::Long(range) => range.bounds.names(),
            Self::Word { parts, .. } => parts.iter().flat_map(|it| it.length.names()).collect(),
            Self::OneOf(texts) if texts.iter().any(|text| text.contains(INDEX_MARK)) => vec![INDEX],
            Self::OneOf(_) => Vec::new(),
        }
    }
}

/// A run of characters in a word.
#[derive(Clone, Debug)]
pub struct WordPart {
    pub characters: Vec<char>,
    pub length: Bounds,
}

/// The small letters, the capitals and the digits.
pub const CLASSES: [RangeInclusive<char>; 3] = ['a'..='z', 'A'..='Z', '0'..='9'];

/// Whether two characters are both small letters, both capitals, both digits, or both neither.
pub fn are_alike(one: char, other: char) -> bool {
    CLASSES
        .iter()
        .all(|class| class.contains(&one) == class.contains(&other))
}

/// Cuts a word into one run for each part. Each run but the last is as long as it can be.
pub fn split_word<'a>(mut word: &'a str, parts: &[WordPart], values: &[i128]) -> Vec<&'a str> {
    let mut runs = Vec::new();
    for part in &parts[..parts.len() - 1] {
        let longest = part.length.high.value(values).clamp(0, 1 << 40) as usize;
        let allowed = word
            .chars()
            .take_while(|next| part.characters.contains(next));
        let (run, rest) = word.split_at(allowed.take(longest).map(char::len_utf8).sum());
        runs.push(run);
        word = rest;
    }
    runs.push(word);
    runs
}

const INDEX_MARK: &str = "{index}";

/// A fixed text, with `{index}` filled in.
pub fn fill_index(text: &str, values: &[i128]) -> String {
    text.replace(INDEX_MARK, &values[INDEX].to_string())
}

/// How many decimals a number may have.
pub const MAX_DECIMALS: u32 = 18;

/// Prints a number that is given in units of its last decimal: 150 with 2 decimals is `1.50`.
pub fn number_text(units: i128, decimals: u32) -> String {
    if decimals == 0 {
        return units.to_string();
    }
    let sign = if units < 0 { "-" } else { "" };
    let whole = units.abs() / 10_i128.pow(decimals);
    let fraction = units.abs() % 10_i128.pow(decimals);
    let width = decimals as usize;
    format!("{sign}{whole}.{fraction:0width$}")
}

/// The reverse of `number_text`. Further decimals are cut off.
pub fn number_units(text: &str, decimals: u32) -> Option<i128> {
    let units: i128 = if decimals > 0
        && let Some((whole, fraction)) = text.split_once('.')
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
    {
        let width = decimals as usize;
        format!("{whole}{fraction:0<width$.width$}").parse().ok()?
    } else {
        10_i128.pow(decimals).checked_mul(text.parse().ok()?)?
    };
    Some(units.clamp(-HUGE, HUGE))
}
