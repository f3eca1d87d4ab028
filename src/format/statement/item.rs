//! One thing that a statement says is in the input.

use super::sentence::Place;
use super::tokens::Variable;
use crate::format::condition::Condition;
use crate::format::expression::Expression;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Unknown,
    Number,
    Real,
    List,
    Word,
    TestCount,
}

/// How sure it is that an item is in the input, at its place among the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Certainty {
    /// Its words may describe something else.
    Possible,
    /// It has bounds, but no line is said to hold it.
    Bounded,
    #[default]
    Declared,
}

/// Its expressions use the statement's `Symbols`.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub variable: Option<Variable>,
    pub place: Place,
    pub form: Form,
    pub certainty: Certainty,
    /// Of a list or a word.
    pub length: Option<Expression>,
    /// The subscript of a list's first value, or of a block's first row.
    pub first_index: Option<i128>,
    /// How many lines like its own there are.
    pub rows: Option<Expression>,
    pub starts_line: bool,
    /// Whether it is a number that is called `|s|`.
    pub is_length: bool,
    /// The first token of its line, if that is a query such as `2 l r`.
    pub tag: Option<String>,
    /// Its simplest bounds, which tell it from its neighbours.
    pub bounds: Vec<Condition>,
}

impl Item {
    /// Whether it may be the `t` of `1 ≤ t ≤ 3`, which says what kind of query its line is.
    pub fn is_query_type(&self) -> bool {
        let is_small = |bound: &Condition| {
            matches!(bound, Condition::Compare(_, _, Expression::Number(1..=9)))
        };
        let is_called_so = |it: &Variable| ["t", "type", "op"].contains(&it.base.as_str());
        self.starts_line
            && self.tag.is_none()
            && (self.bounds.iter().any(is_small)
                || self.variable.as_ref().is_some_and(is_called_so))
    }

    /// Whether a formula that has `variable` may mean this item.
    pub fn is_called(&self, variable: &Variable) -> bool {
        self.variable.as_ref().is_some_and(|own| {
            let is_general = |it: &Variable| it.subscript.is_empty() || it.is_indexed();
            own.base == variable.base
                && (own.subscript == variable.subscript
                    || self.form == Form::List
                    || own.is_indexed()
                    || (is_general(own) && is_general(variable)))
        })
    }
}
