//! Keeps an input within its `sum` bounds, by looking ahead before each value is drawn.

use super::state::{Generator, Stop};
use crate::format::expression::{Interval, Name};
use crate::format::syntax::{Count, Step, Sum};

impl Generator<'_> {
    /// Adds the term to its total.
    pub fn add_to_sum(&mut self, sum: &Sum) -> Result<(), Stop> {
        let total = &mut self.totals[sum.id];
        *total = total.saturating_add(sum.term.value(&self.values));
        if *total > sum.limit.value(&self.values) {
            return Err(Stop::SumExceeded(sum.location));
        }
        Ok(())
    }

    /// The least that one round of `body` adds to each sum. Its names start at `first_name`.
    pub fn least_for_a_round(&self, body: &[Step], first_name: Name) -> Vec<i128> {
        let least = |id| least_added(body, id, &self.known_ranges(first_name));
        (0..self.format.sum_count).map(least).collect()
    }

    /// The part of `range` that leaves room in the sums of `later`, if `name` gets such a value.
    pub fn within_sums(
        &self,
        name: Name,
        mut range: Interval,
        later: &[Step],
    ) -> Result<Interval, Stop> {
        for sum in sums_in(later) {
            if !sum_depends_on(later, sum.id, name) {
                continue;
            }
            let fits = |value, others| self.fits(sum, later, name, value, others);
            let others = |value| if self.is_balanced { value } else { i128::MIN };
            if fits(range.high, others(range.high)) {
                continue;
            }
            if !fits(range.low, i128::MIN) {
                if fits(range.high, i128::MIN) {
                    continue;
                }
                return Err(Stop::SumExceeded(sum.location));
            }
            let mut fitting = range.low;
            while range.high - fitting > 1 {
                let middle = fitting.midpoint(range.high);
                if fits(middle, others(middle)) {
                    fitting = middle;
                } else {
                    range.high = middle;
                }
            }
            range.high = fitting;
        }
        Ok(range)
    }

    /// Whether `sum` can hold if `name` is `value`, and the later names come as near to `others`
    /// as they can.
    fn fits(&self, sum: &Sum, later: &[Step], name: Name, value: i128, others: i128) -> bool {
        let mut ranges = self.known_ranges(name);
        ranges[name] = Interval::new(value, value);
        for range in &mut ranges[name + 1..] {
            range.low = range.low.max(others.min(range.high));
        }
        let used = self.totals[sum.id].saturating_add(self.reserved[sum.id]);
        used.saturating_add(least_added(later, sum.id, &ranges)) <= sum.limit.extent(&ranges).high
    }

    /// What each name can be, when those before `next` have their values.
    pub fn known_ranges(&self, next: Name) -> Vec<Interval> {
        let mut ranges = self.format.ranges.clone();
        for (range, &value) in ranges[..next].iter_mut().zip(&self.values).skip(1) {
            *range = Interval::new(value, value);
        }
        ranges
    }
}

/// The sums among `steps`, and in their blocks.
pub fn sums_in(steps: &[Step]) -> Vec<&Sum> {
    let mut sums = Vec::new();
    for step in steps {
        match step {
            Step::Sum(sum) => sums.push(sum),
            Step::Repeat(repeat) => sums.extend(sums_in(&repeat.body)),
            Step::Either(alternatives) => {
                sums.extend(alternatives.iter().flat_map(|it| sums_in(it)))
            }
            Step::Line(_) | Step::Edges(_) | Step::Where(..) => {}
        }
    }
    sums
}

/// The least that `steps` add to the sum with this `id`, where the names have `ranges`.
fn least_added(steps: &[Step], id: usize, ranges: &[Interval]) -> i128 {
    let added = |step: &Step| match step {
        Step::Sum(sum) if sum.id == id => sum.term.extent(ranges).low,
        Step::Repeat(repeat) => {
            let rounds = match &repeat.count {
                Count::Times(times) => times.extent(ranges).low.max(0),
                Count::Announced(bounds) => bounds.extent(ranges).low.max(1),
                Count::Until(_) | Count::UntilEnd => 1,
            };
            rounds.saturating_mul(least_added(&repeat.body, id, ranges))
        }
        Step::Either(alternatives) => {
            let each = alternatives.iter().map(|it| least_added(it, id, ranges));
            each.min().unwrap_or(0)
        }
        _ => 0,
    };
    steps.iter().map(added).fold(0, i128::saturating_add)
}

/// Whether `name` is in the sum's term, or in the count of a block around it.
fn sum_depends_on(steps: &[Step], id: usize, name: Name) -> bool {
    steps.iter().any(|step| match step {
        Step::Sum(sum) => sum.id == id && sum.term.names().contains(&name),
        Step::Repeat(repeat) => {
            let is_count = matches!(&repeat.count, Count::Times(it) if it.names().contains(&name));
            (is_count && sums_in(&repeat.body).iter().any(|sum| sum.id == id))
                || sum_depends_on(&repeat.body, id, name)
        }
        Step::Either(alternatives) => alternatives.iter().any(|it| sum_depends_on(it, id, name)),
        Step::Line(_) | Step::Edges(_) | Step::Where(..) => false,
    })
}
