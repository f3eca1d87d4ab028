//! The bounds and lengths in a format.

use std::fmt;

/// A name in a format, as an index into the current values.
pub type Name = usize;

/// The name `index`: the position in the innermost list or block, from 1.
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
    Remainder,
    Power,
    Min,
    Max,
}

/// No value is further from zero, so that the width of a range never overflows.
pub const HUGE: i128 = 10_i128.pow(36);

/// A sum that stops at `HUGE`.
pub fn add(left: i128, right: i128) -> i128 {
    Operator::Add.apply(left, right)
}

impl Operator {
    /// A division by zero gives zero. A remainder is never negative.
    fn apply(self, left: i128, right: i128) -> i128 {
        let value = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => left.checked_div(right).unwrap_or(0),
            Self::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Self::Power => left.saturating_pow(right.clamp(0, 200) as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        };
        value.clamp(-HUGE, HUGE)
    }

    /// The least and the greatest result, for operands in these ranges.
    fn extent(self, left: Interval, right: Interval) -> Interval {
        let result = |one, other| self.apply(one, other);
        if self == Self::Remainder {
            let ends = Interval::new(result(left.low, right.low), result(left.high, right.low));
            let does_not_wrap = right.is_single() && ends.high - ends.low == left.high - left.low;
            let all = Interval::new(0, (right.high.max(-right.low) - 1).max(0));
            return if does_not_wrap { ends } else { all };
        }
        // A square is least at 0, and a quotient is greatest for a divisor of 1.
        let points = |range: Interval, inner: i128| {
            [range.low, range.high, inner.max(range.low).min(range.high)]
        };
        let mut extent = Interval::new(HUGE, -HUGE);
        for one in points(left, 0) {
            for other in points(right, 1) {
                let value = result(one, other);
                extent = Interval::new(extent.low.min(value), extent.high.max(value));
            }
        }
        extent
    }
}

impl Expression {
    /// `self` and `other`, joined by `operator`.
    pub fn with(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, Box::new([self, other]))
    }

    /// `x` and 2, for `x + 2`.
    pub fn split_constant(self) -> (Self, i128) {
        if let Self::Binary(operator, sides) = &self
            && let [left, Self::Number(constant)] = &**sides
        {
            match operator {
                Operator::Add => return (left.clone(), *constant),
                Operator::Subtract => return (left.clone(), -constant),
                _ => {}
            }
        }
        (self, 0)
    }

    /// `self + amount`, in its shortest form.
    pub fn plus(self, amount: i128) -> Self {
        match self.split_constant() {
            (Self::Number(number), constant) => {
                Self::Number(Operator::Add.apply(number, amount + constant))
            }
            (rest, 0) if amount > 0 => rest.with(Operator::Add, Self::Number(amount)),
            (rest, 0) if amount < 0 => rest.with(Operator::Subtract, Self::Number(-amount)),
            (rest, 0) => rest,
            (rest, constant) => rest.plus(amount + constant),
        }
    }

    pub fn is_power(&self) -> bool {
        matches!(self, Self::Binary(Operator::Power, _))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(-number),
            _ => Self::Number(0).with(Operator::Subtract, self),
        }
    }

    /// Its absolute value.
    pub fn absolute(self) -> Self {
        self.clone().with(Operator::Max, self.negated())
    }

    /// With each name replaced. `None` if some name has no replacement.
    pub fn substitute(&self, replace: &dyn Fn(Name) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Number(_) => Some(self.clone()),
            Self::Name(name) => replace(*name),
            Self::Binary(operator, sides) => {
                let left = sides[0].substitute(replace)?;
                Some(left.with(*operator, sides[1].substitute(replace)?))
            }
        }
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

    /// An estimate of its least and greatest value, where the names have `ranges`.
    pub fn extent(&self, ranges: &[Interval]) -> Interval {
        match self {
            Self::Number(number) => Interval::new(*number, *number),
            Self::Name(name) => ranges[*name],
            Self::Binary(operator, sides) => {
                operator.extent(sides[0].extent(ranges), sides[1].extent(ranges))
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

/// A range as the format writes it. Both ends are included.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
}

impl Bounds {
    /// The range `low..high`.
    pub fn between(low: i128, high: i128) -> Self {
        Self {
            low: Expression::Number(low),
            high: Expression::Number(high),
        }
    }

    /// A range with no choice.
    pub fn exactly(value: Expression) -> Self {
        Self {
            low: value.clone(),
            high: value,
        }
    }

    /// Its ends, where the names have `values`.
    pub fn value(&self, values: &[i128]) -> Interval {
        Interval::new(self.low.value(values), self.high.value(values))
    }

    /// An estimate of the widest that it can be, where the names have `ranges`.
    pub fn extent(&self, ranges: &[Interval]) -> Interval {
        Interval::new(self.low.extent(ranges).low, self.high.extent(ranges).high)
    }

    /// The names in either end.
    pub fn names(&self) -> Vec<Name> {
        [self.low.names(), self.high.names()].concat()
    }

    /// The expression at both ends, if they are the same, so that there is nothing to choose.
    pub fn exact(&self) -> Option<&Expression> {
        if self.low == self.high {
            Some(&self.low)
        } else {
            None
        }
    }
}

/// A range of numbers. Both ends are included.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_single(self) -> bool {
        self.low == self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// The range of a product of one value from each.
    pub fn times(self, other: Self) -> Self {
        Operator::Multiply.extent(self, other)
    }

    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}..{}", self.low, self.high)
    }
}
