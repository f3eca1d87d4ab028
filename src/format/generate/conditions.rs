//! Meets the `where` conditions, by looking ahead before each value is drawn.

use super::state::{Generator, Stop};
use crate::format::condition::Condition;
use crate::format::expression::{INDEX, Interval, Name};
use crate::format::syntax::{Location, Step};

/// How many ranges one search for a value may look at.
const MAX_PROBES: usize = 600;

/// The conditions that a name's value must leave possible.
pub struct Demands<'a> {
    name: Name,
    conditions: Vec<&'a Condition>,
    /// What each name can be.
    ranges: Vec<Interval>,
    probes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Low,
    High,
}

impl Generator<'_> {
    /// A dead end, unless `condition` holds.
    pub fn require(&self, location: Location, condition: &Condition) -> Result<(), Stop> {
        if condition.holds(&self.values) {
            return Ok(());
        }
        let message = "no values were found that meet this condition; it is impossible, or too \
                       rare to be met by chance; put it in a field's bounds, or write a generator";
        Err(Stop::dead_end(location, &condition.names(), message))
    }

    /// What the conditions among `later` ask of `name`, if they mention it.
    pub fn demands<'a>(&self, name: Name, later: &'a [Step]) -> Option<Demands<'a>> {
        let mut conditions = Vec::new();
        for step in later {
            if let Step::Where(_, condition) = step
                && condition.names().contains(&name)
            {
                conditions.push(condition);
            }
        }
        if conditions.is_empty() {
            return None;
        }
        let mut ranges = self.known_ranges(name);
        ranges[INDEX] = Interval::new(self.values[INDEX], self.values[INDEX]);
        Some(Demands {
            name,
            conditions,
            ranges,
            probes: 0,
        })
    }

    /// A value from `draw`, which is given the part of `range` that may meet the `demands`.
    /// If no value is found to meet them, the `where` itself stops the input.
    pub fn draw_to_meet(
        &mut self,
        mut demands: Demands,
        range: Interval,
        draw: impl FnOnce(&mut Self, Interval) -> i128,
    ) -> i128 {
        let range = demands.narrow(range);
        let value = demands.nearest(draw(self, range), range);
        // A long search counts as waste, so that a rare condition cannot hang the generator.
        if demands.probes >= MAX_PROBES {
            self.waste(demands.probes);
        }
        value
    }
}

impl Demands<'_> {
    /// `range`, without the values at its ends that cannot meet the conditions.
    pub fn narrow(&mut self, range: Interval) -> Interval {
        let low = self.search(range, End::Low).unwrap_or(range.low);
        let high = self.search(range, End::High).unwrap_or(range.high);
        Interval::new(low, high)
    }

    /// `value`, or one near it in `range` that may meet the conditions.
    pub fn nearest(&mut self, value: i128, range: Interval) -> i128 {
        let above = self.search(Interval::new(value, range.high), End::Low);
        let near = above.or_else(|| self.search(Interval::new(range.low, value), End::High));
        near.unwrap_or(range.low)
    }

    /// The value nearest to one `end` of `range` that may meet the conditions. It halves the
    /// range, and skips each half in which they cannot hold.
    fn search(&mut self, range: Interval, end: End) -> Option<i128> {
        let first = match end {
            End::Low => range.low,
            End::High => range.high,
        };
        let mut pending = vec![range, Interval::new(first, first)];
        for _ in 0..MAX_PROBES {
            let part = pending.pop()?;
            self.probes += 1;
            self.ranges[self.name] = part;
            if !self.conditions.iter().all(|it| it.may_hold(&self.ranges)) {
                continue;
            }
            if part.is_single() {
                return Some(part.low);
            }
            let middle = part.low + (part.high - part.low) / 2;
            let lower = Interval::new(part.low, middle);
            let upper = Interval::new(middle + 1, part.high);
            pending.extend(match end {
                End::Low => [upper, lower],
                End::High => [lower, upper],
            });
        }
        None
    }
}
