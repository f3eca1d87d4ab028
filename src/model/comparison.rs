//! The rules for comparing an output with an answer.

use serde::Deserialize;

/// What the space between tokens must look like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Exact,
    /// Space at line ends and blank lines at the end are free.
    #[default]
    Lines,
    Tokens,
    /// CPH's way: space at both ends of the text, and of each line, is free.
    #[serde(skip)]
    Trimmed,
    /// cargo-compete's way with numbers: line breaks count, and no other space does.
    #[serde(skip)]
    Words,
}

/// How many outputs are right for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answers {
    One,
    Many,
}

/// A number is accepted when it is within either bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    pub integers: Integers,
}

/// What may stand for an integer in the answer, under a tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Integers {
    /// Any number that is near enough, as Kattis and cargo-compete have it.
    AnyNumber,
    /// The same integer, or a real number that is near enough.
    #[default]
    SameOrReal,
    /// Only the same text.
    SameText,
}

/// What may differ in an accepted output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    /// Kattis has no presentation error.
    pub layout_is_wrong_answer: bool,
}
