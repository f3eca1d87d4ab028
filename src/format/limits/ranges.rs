//! Works out each field's range from the orders. `1 ≤ l < r ≤ n` gives `l` the bound `n - 1`.

use super::catalog::{Catalog, Entry};
use super::rule::{Order, Rule, Usage};
use crate::format::expression::{Expression, HUGE, INDEX, Interval, Operator};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
}

/// A bound, apart from the `gap` by which the field must stay inside it.
#[derive(Clone, PartialEq)]
pub struct Limit {
    pub value: Expression,
    pub gap: i128,
    pub decimals: u32,
}

pub struct Ranges<'a> {
    catalog: &'a Catalog<'a>,
    orders: Vec<Order>,
    /// The least and the greatest value of each name so far.
    pub extents: Vec<Interval>,
}

impl<'a> Ranges<'a> {
    pub fn new(catalog: &'a Catalog<'a>, rules: &[Rule]) -> Self {
        let mut orders = Vec::new();
        for rule in rules {
            match rule {
                Rule::Order(order) => orders.push(order.clone()),
                Rule::Sum { term, limit } => orders.push(Order {
                    usage: Usage::Fallback,
                    ..Order::new(term.clone(), limit.clone())
                }),
                _ => {}
            }
        }
        let names = catalog.entries.last().map_or(0, |entry| entry.name) + 1;
        let mut extents = vec![Interval::new(-HUGE, HUGE); names];
        extents[INDEX].low = 1;
        Self {
            catalog,
            orders,
            extents,
        }
    }

    /// Empty if the statement gives none. With no bound of its own, `n` gets those of `n * m`.
    pub fn limits(&self, entry: &Entry, side: Side) -> Vec<Limit> {
        let own = Expression::Name(entry.name);
        let mut limits = self.reach(entry, side, vec![own.clone()], Usage::Implied);
        // An equality leaves no use for other bounds.
        let other = if side == Side::High {
            Side::Low
        } else {
            Side::High
        };
        let opposite = self.reach(entry, other, vec![own.clone()], Usage::Implied);
        if let Some(exact) = limits
            .iter()
            .find(|it| it.gap == 0 && opposite.contains(it))
        {
            return vec![exact.clone()];
        }
        if limits.is_empty() {
            let mut starts = vec![own];
            for order in &self.orders {
                let (term, is_inherited) = match side {
                    Side::High => (&order.less, is_increasing(&order.less)),
                    Side::Low => (
                        &order.more,
                        order.less == Expression::Number(1)
                            && matches!(order.more, Expression::Binary(Operator::Multiply, _)),
                    ),
                };
                if is_inherited && term.names().contains(&entry.name) {
                    starts.push(term.clone());
                }
            }
            limits = self.reach(entry, side, starts, Usage::Fallback);
        }
        if limits.is_empty() && side == Side::High {
            limits.extend(self.by_later_fields(entry));
        }
        limits
    }

    /// The most that `n ≤ a + b` allows, where `a` and `b` come later and have constant bounds.
    fn by_later_fields(&self, entry: &Entry) -> Option<Limit> {
        let stated = || {
            self.orders
                .iter()
                .filter(|it| it.usage < Usage::Guess && it.decimals == 0)
        };
        let mut extents = vec![Interval::new(-HUGE, HUGE); self.extents.len()];
        for order in stated() {
            match (&order.less, &order.more) {
                (Expression::Name(name), Expression::Number(high)) => {
                    extents[*name].high = extents[*name].high.min(high - order.gap)
                }
                (Expression::Number(low), Expression::Name(name)) => {
                    extents[*name].low = low + order.gap
                }
                _ => {}
            }
        }
        let order = stated().find(|it| it.less == Expression::Name(entry.name))?;
        let most = order.more.extent(&extents).high;
        let limit = Limit {
            value: Expression::Number(most),
            gap: order.gap,
            decimals: 0,
        };
        if most < HUGE / 2 { Some(limit) } else { None }
    }

    /// The bounds that the statement only suggests.
    pub fn guesses(&self, entry: &Entry, side: Side) -> Vec<Limit> {
        self.reach(
            entry,
            side,
            vec![Expression::Name(entry.name)],
            Usage::Guess,
        )
    }

    /// Follows the orders from `starts`, up to the expressions that `entry` can use.
    fn reach(
        &self,
        entry: &Entry,
        side: Side,
        starts: Vec<Expression>,
        weakest: Usage,
    ) -> Vec<Limit> {
        let mut limits = Vec::new();
        let mut seen = starts.clone();
        let mut pending = Vec::from_iter(starts.into_iter().map(|start| (start, 0)));
        while let Some((from, gap)) = pending.pop() {
            for order in self.orders.iter().filter(|it| it.usage <= weakest) {
                let (near, far) = match side {
                    Side::High => (&order.less, &order.more),
                    Side::Low => (&order.more, &order.less),
                };
                let gap = gap + order.gap;
                if *near != from {
                    continue;
                }
                let is_own_index =
                    *near == Expression::Name(entry.name) || !far.names().contains(&INDEX);
                if is_own_index && self.is_usable(far, entry) {
                    limits.push(Limit {
                        value: far.clone(),
                        gap,
                        decimals: order.decimals,
                    });
                } else if !seen.contains(far)
                    && (weakest > Usage::Implied || self.is_always_there(far, entry))
                {
                    seen.push(far.clone());
                    pending.push((far.clone(), gap));
                }
            }
        }
        limits
    }

    /// False if `term` has a field that may have no values while `entry` has one. With no edges,
    /// `1 ≤ u < v ≤ n` does not need two vertices.
    fn is_always_there(&self, term: &Expression, entry: &Entry) -> bool {
        let mut fields = term
            .names()
            .into_iter()
            .filter_map(|name| self.catalog.get(name));
        entry.is_list()
            || fields.all(|it| !it.is_list() && (entry.is_beside(it) || it.is_seen_by(entry)))
    }

    fn is_usable(&self, bound: &Expression, entry: &Entry) -> bool {
        let is_earlier =
            |it: &Entry| it.name < entry.name && it.is_scalar() && it.is_seen_by(entry);
        let is_known = |name| name == INDEX || self.catalog.get(name).is_some_and(is_earlier);
        bound
            .names()
            .into_iter()
            .all(|name| !entry.is_real() && is_known(name))
    }

    /// The tightest of `limits`, in units of the last of `decimals`.
    pub fn tightest(&self, limits: &[Limit], side: Side, decimals: u32) -> Option<Expression> {
        let sign = if side == Side::High { -1 } else { 1 };
        let mut kept: Vec<Expression> = Vec::new();
        for limit in limits {
            let mut bound = limit.value.clone();
            if decimals > limit.decimals {
                let factor = Expression::Number(10_i128.pow(decimals - limit.decimals));
                bound = Expression::Number(bound.with(Operator::Multiply, factor).value(&[]));
            }
            bound = bound.plus(sign * limit.gap);
            if !kept
                .iter()
                .any(|other| self.is_tighter(other, &bound, side))
            {
                kept.retain(|other| !self.is_tighter(&bound, other, side));
                kept.push(bound);
            }
        }
        let operator = if side == Side::High {
            Operator::Min
        } else {
            Operator::Max
        };
        kept.into_iter()
            .reduce(|all, next| all.with(operator, next))
    }

    fn is_tighter(&self, one: &Expression, other: &Expression, side: Side) -> bool {
        let [less, more] = if side == Side::High {
            [one, other]
        } else {
            [other, one]
        };
        (0..=2).any(|gap| less.clone().plus(gap) == *more) || self.always_holds(less, 0, more)
    }

    /// Whether `less + gap <= more`, whatever the values are.
    pub fn always_holds(&self, less: &Expression, gap: i128, more: &Expression) -> bool {
        less.extent(&self.extents).high + gap <= more.extent(&self.extents).low
    }
}

/// Whether it only adds and multiplies, so that it is at least each of its positive names.
fn is_increasing(expression: &Expression) -> bool {
    match expression {
        Expression::Binary(operator, sides) => {
            [Operator::Add, Operator::Multiply, Operator::Power].contains(operator)
                && sides.iter().all(is_increasing)
        }
        _ => true,
    }
}
