//! One change to a draft. Its expressions use the draft's names.

use crate::format::condition::Condition;
use crate::format::expression::{Expression, Name};

#[derive(Clone, PartialEq)]
pub enum Rule {
    Order(Order),
    Where(Condition),
    Sum {
        term: Expression,
        limit: Expression,
    },
    Distinct(Name),
    Sorted(Name),
    /// The rounds differ, in the block that has this field.
    DistinctRounds(Name),
    /// The block that starts with this field is a graph.
    Graph {
        first: Name,
        kind: GraphKind,
    },
    OneOf(Name, Vec<String>),
    NoLeadingZeros(Name),
    Alphabet(Name, Vec<char>),
    Decimals(Name, u32),
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum GraphKind {
    Simple,
    Connected,
    /// The cases are trees, though the statement does not say so.
    GuessedTree,
    Tree,
}

/// `less + gap <= more`. A list's name stands for each of its values.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub less: Expression,
    pub more: Expression,
    pub gap: i128,
    /// Of the side that is a constant.
    pub decimals: u32,
    pub usage: Usage,
}

impl Order {
    /// The bound `less <= more`.
    pub fn new(less: Expression, more: Expression) -> Self {
        Self {
            less,
            more,
            gap: 0,
            decimals: 0,
            usage: Usage::Bound,
        }
    }
}

/// From the most trusted to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Usage {
    /// It is a bound of its last field.
    Bound,
    /// It becomes a `where` line.
    Condition,
    /// The notation cannot say it, but other bounds follow from it.
    Implied,
    /// It is a bound only if the field has no other.
    Fallback,
    /// It may be about something else. It only replaces a guess, and is marked as one.
    Guess,
}

/// What one fact asks for: the first of these sets of rules that the cases allow.
pub struct Demand {
    pub choices: Vec<Vec<Rule>>,
    /// False if the rules say only a part of the fact.
    pub is_whole: bool,
}

impl Demand {
    pub fn of(rules: Vec<Rule>) -> Self {
        Self {
            choices: vec![rules],
            is_whole: true,
        }
    }

    /// For a fact that the notation cannot say.
    pub fn impossible() -> Self {
        Self {
            choices: Vec::new(),
            is_whole: false,
        }
    }
}
