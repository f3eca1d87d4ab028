//! Draws the values of a list so that their sum meets its bounds and conditions.

use std::collections::HashSet;

use super::conditions::Demands;
use super::state::{Generator, Stop, Style};
use crate::format::expression::{INDEX, Interval, Name};
use crate::format::syntax::{Field, Kind, Step};

/// How often one `distinct` value is drawn, before the whole list is.
const MAX_TRIES: u32 = 30;

/// What the sum of a list must be.
pub struct Goal<'a> {
    allowed: Interval,
    /// The range of one value.
    each: Interval,
    demands: Option<Demands<'a>>,
    /// Whether the values share the sum about equally, or the first ones may take all of it.
    is_shared: bool,
}

impl Generator<'_> {
    /// `None` if `later` does not limit the sum of `count` values, or if only chance can meet it.
    pub fn goal_for_sum<'a>(
        &mut self,
        field: &Field,
        count: i128,
        later: &'a [Step],
    ) -> Result<Option<Goal<'a>>, Stop> {
        let (Some(name), Kind::Number { range, .. }) = (field.name, &field.kind) else {
            return Ok(None);
        };
        let each = range.value(&self.values);
        if range.names().contains(&INDEX) || each.is_empty() {
            return Ok(None);
        }
        let possible = each.times(Interval::new(count, count));
        let mut allowed = self.within_sums(name, possible, later)?;
        let mut demands = self.demands(name, later);
        match &mut demands {
            Some(demands) => allowed = demands.narrow(allowed),
            None if allowed.high == possible.high => return Ok(None),
            None => {}
        }
        Ok(Some(Goal {
            allowed,
            each,
            demands,
            is_shared: self.random.u8(..4) > 0 || self.pattern.is_some(),
        }))
    }

    /// The next value, after some whose sum is `total`, and before `left` more. A `distinct` one is
    /// not among the `seen`.
    pub fn item_towards(
        &mut self,
        field: &Field,
        goal: &mut Goal,
        total: i128,
        left: i128,
        seen: &mut HashSet<String>,
    ) -> Result<String, Stop> {
        for _ in 0..MAX_TRIES {
            let value = self.value_towards(field, goal, total, left);
            if !field.is_distinct || seen.insert(value.clone()) {
                return Ok(value);
            }
            self.styles.insert(field.location, Style::Uniform);
            self.waste(0);
        }
        let message = "no `distinct` values were found that have such a sum; widen its bounds";
        Err(Stop::dead_end(field.location, &[Name::MAX], message))
    }

    fn value_towards(&mut self, field: &Field, goal: &mut Goal, total: i128, left: i128) -> String {
        let Goal { allowed, each, .. } = *goal;
        let rest = each.times(Interval::new(left, left));
        let low = (allowed.low - total - rest.high).clamp(each.low, each.high);
        let mut high = (allowed.high - total - rest.low).clamp(low, each.high);
        if goal.is_shared && left > 0 {
            let spare = allowed.high - total - rest.low - each.low;
            high = (each.low + 2 * spare / (left + 1) + 1).clamp(low, high);
        }
        let mut value = self.draw_number(field, Interval::new(low, high), 0);
        if left == 0
            && let Some(demands) = &mut goal.demands
        {
            let totals = Interval::new(total + low, total + high);
            value = demands.nearest(total + value, totals) - total;
        }
        field.bind(value, &mut self.values);
        self.note(field, value);
        value.to_string()
    }
}
