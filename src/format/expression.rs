//! The bounds and lengths in a format.

/// A name's place among the values in hand.
pub type Name = usize;

/// The name `index`: the place in the innermost list or block, from 1.
pub const INDEX: Name = 0;

/// Whole-number arithmetic over earlier names.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i128),
    Name(Name),
    Binary(Operator, Box<[Expression; 2]>),
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

/// No value is further from zero, so that the width of a range never overflows.
pub const HUGE: i128 = 10_i128.pow(36);

impl Operator {
    /// A division by zero gives zero.
    fn apply(self, left: i128, right: i128) -> i128 {
        let value = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => left.checked_div(right).unwrap_or(0),
            Self::Power => left.saturating_pow(right.clamp(0, 200) as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        };
        value.clamp(-HUGE, HUGE)
    }
}

impl Expression {
    /// `self`, `operator`, `other`.
    pub fn with(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, Box::new([self, other]))
    }

    /// Its value, where the names have `values`.
    pub fn value(&self, values: &[i128]) -> i128 {
        match self {
            Self::Number(number) => *number,
            Self::Name(name) => values[*name],
            Self::Binary(operator, sides) => {
                operator.apply(sides[0].value(values), sides[1].value(values))
            }
        }
    }

    /// About its least and its greatest value, where the names have `ranges`.
    pub fn extent(&self, ranges: &[[i128; 2]]) -> [i128; 2] {
        match self {
            Self::Number(number) => [*number; 2],
            Self::Name(name) => ranges[*name],
            Self::Binary(operator, sides) => {
                let (left, right) = (sides[0].extent(ranges), sides[1].extent(ranges));
                let mut corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
                    .map(|(one, other)| operator.apply(left[one], right[other]));
                corners.sort_unstable();
                [corners[0], corners[3]]
            }
        }
    }

    /// The names in it.
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(name) => vec![*name],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
        }
    }
}

/// From one bound to another, both included.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
}

impl Bounds {
    /// The two values, where the names have `values`.
    pub fn ends(&self, values: &[i128]) -> (i128, i128) {
        (self.low.value(values), self.high.value(values))
    }

    /// Whether it is one expression, so that there is nothing to choose.
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }
}
