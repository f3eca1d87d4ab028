//! What the names in a statement's formulas stand for.

use super::tokens::Variable;
use crate::format::expression::{Expression, Name};

/// A kind of field that a sentence can mean without a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Number,
    Word,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Symbol {
    Variable(Variable),
    /// `|x|`: the absolute value of a number, or the length of a word.
    Absolute(Variable),
    /// The fields of this class on the line that is being described.
    Nearest(Class),
    /// All the fields of this class.
    Every(Class),
    /// All the numbers in lists and blocks.
    Repeated,
    /// What a total length adds up: the words, or else the one count that is repeated.
    Lengths,
}

/// The symbols of one statement. A `Name` in its expressions is an index into them.
#[derive(Default)]
pub struct Symbols(Vec<Symbol>);

impl Symbols {
    pub fn expression(&mut self, symbol: Symbol) -> Expression {
        let known = self.0.iter().position(|other| *other == symbol);
        Expression::Name(known.unwrap_or_else(|| {
            self.0.push(symbol);
            self.0.len() - 1
        }))
    }

    pub fn get(&self, name: Name) -> &Symbol {
        &self.0[name]
    }

    /// Whether `expression` is a variable with no bars.
    pub fn is_plain(&self, expression: &Expression) -> bool {
        matches!(expression, Expression::Name(name) if matches!(self.get(*name), Symbol::Variable(_)))
    }

    /// The variable that `expression` is, with or without bars.
    pub fn variable(&self, expression: &Expression) -> Option<&Variable> {
        let Expression::Name(name) = *expression else {
            return None;
        };
        match self.get(name) {
            Symbol::Variable(variable) | Symbol::Absolute(variable) => Some(variable),
            Symbol::Nearest(_) | Symbol::Every(_) | Symbol::Repeated | Symbol::Lengths => None,
        }
    }
}
