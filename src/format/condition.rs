//! What follows `where` in a format.

use super::expression::{Expression, Interval, Name};

/// Something that is true or false of earlier names.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Compare(Expression, Comparator, Expression),
    Prime(Expression),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparator {
    pub const ALL: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::AtMost,
        Self::Greater,
        Self::AtLeast,
    ];

    /// As the notation writes it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// Whether it is `<` or `<=`.
    pub fn is_rising(self) -> bool {
        matches!(self, Self::Less | Self::AtMost)
    }

    /// Whether it holds for some value in `left` and some value in `right`.
    fn may_hold(self, left: Interval, right: Interval) -> bool {
        match self {
            Self::Equal => !left.intersect(right).is_empty(),
            Self::NotEqual => left.low != right.high || left.high != right.low,
            Self::Less => left.low < right.high,
            Self::AtMost => left.low <= right.high,
            Self::Greater => left.high > right.low,
            Self::AtLeast => left.high >= right.low,
        }
    }
}

impl Condition {
    /// `parts`, joined by `and`.
    pub fn all(parts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(Self::All, |[only]| only)
    }

    /// `parts`, joined by `or`.
    pub fn any(parts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(Self::Any, |[only]| only)
    }

    /// Whether it holds, where the names have `values`.
    pub fn holds(&self, values: &[i128]) -> bool {
        self.may_hold_by(&|side| {
            let value = side.value(values);
            Interval::new(value, value)
        })
    }

    /// False if it cannot hold, where the names have `ranges`.
    pub fn may_hold(&self, ranges: &[Interval]) -> bool {
        self.may_hold_by(&|side| side.extent(ranges))
    }

    fn may_hold_by(&self, extent: &dyn Fn(&Expression) -> Interval) -> bool {
        match self {
            Self::Compare(left, comparator, right) => {
                comparator.may_hold(extent(left), extent(right))
            }
            Self::Prime(number) => match extent(number) {
                range if range.is_single() => {
                    u64::try_from(range.low).is_ok_and(primal_check::miller_rabin)
                }
                range => range.high >= 2,
            },
            Self::All(parts) => parts.iter().all(|part| part.may_hold_by(extent)),
            Self::Any(parts) => parts.iter().any(|part| part.may_hold_by(extent)),
        }
    }

    /// As `Expression::substitute`.
    pub fn substitute(&self, replace: &dyn Fn(Name) -> Option<Expression>) -> Option<Self> {
        let each =
            |parts: &[Self]| Option::from_iter(parts.iter().map(|it| it.substitute(replace)));
        Some(match self {
            Self::Compare(left, comparator, right) => Self::Compare(
                left.substitute(replace)?,
                *comparator,
                right.substitute(replace)?,
            ),
            Self::Prime(number) => Self::Prime(number.substitute(replace)?),
            Self::All(parts) => Self::All(each(parts)?),
            Self::Any(parts) => Self::Any(each(parts)?),
        })
    }

    /// The names in it.
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Compare(left, _, right) => [left.names(), right.names()].concat(),
            Self::Prime(number) => number.names(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}
