//! Turns a statement's comparisons and sums into rules.

use super::catalog::{Binding, Catalog};
use super::rule::{Demand, Order, Rule, Usage};
use crate::format::condition::{Comparator, Condition};
use crate::format::expression::{Expression, Name, Operator};
use crate::format::statement::{Claim, Class, Fact, Symbol, Term};

impl Catalog<'_> {
    pub fn compare(
        &self,
        fact: &Fact,
        left: &Term,
        comparator: Comparator,
        right: &Term,
    ) -> Vec<Demand> {
        let symbols = [left.value.names(), right.value.names()].concat();
        if symbols.is_empty()
            || self.is_about_indexes(fact, left, right)
            || self.is_about_tags(fact, left, right)
        {
            return Vec::new();
        }
        if let Some(demand) = self.between_rows(fact, left, comparator, right) {
            return vec![demand];
        }
        if let Some(term) = self.total_called(&left.value) {
            return self.total(fact, term, comparator, &right.value, false);
        }
        let strength = self.strength(fact, &symbols, comparator);
        let bindings = self.bindings(&symbols, fact.place);
        if bindings.is_empty() {
            return vec![Demand::impossible()];
        }
        let demand = |binding: &Binding| {
            if binding.compares_text {
                return Demand::impossible();
            }
            // `p_i < i` for the parents of a tree starts at `p_2`, often without saying so.
            let first_index = binding.last().and_then(|it| it.item?.first_index);
            let mut choices = Vec::new();
            for first in first_index.map_or(vec![1, 2], |first| vec![first]) {
                let [left, right] = [left, right].map(|term| Term {
                    value: term
                        .value
                        .substitute(&|name| binding.value(name, first))
                        .unwrap_or(Expression::Number(0)),
                    ..term.clone()
                });
                choices.extend(comparison(binding, &left, comparator, &right, strength));
            }
            choices.dedup();
            let is_implied = |rule: &Rule| {
                matches!(
                    rule,
                    Rule::Order(Order {
                        usage: Usage::Implied,
                        ..
                    })
                )
            };
            let is_whole = !choices.iter().flatten().any(is_implied);
            Demand { choices, is_whole }
        };
        bindings.iter().map(demand).collect()
    }

    /// What is added up, if the statement calls some total `name`.
    fn total_called(&self, name: &Expression) -> Option<&Expression> {
        let variable = self.statement.symbols.variable(name)?;
        if self
            .entries
            .iter()
            .any(|it| it.variable() == Some(variable))
        {
            return None;
        }
        self.statement
            .facts
            .iter()
            .find_map(|fact| match &fact.claim {
                Claim::TotalName(other, term) if other == name => Some(term),
                _ => None,
            })
    }

    /// How far a comparison of `symbols` may be trusted as a bound.
    fn strength(&self, fact: &Fact, symbols: &[Name], comparator: Comparator) -> Usage {
        let symbols = || symbols.iter().map(|&name| self.statement.symbols.get(name));
        let is_in_story = (self.statement.story_start..usize::MAX).contains(&fact.place.sentence);
        if (fact.is_hint && is_in_story && !fact.is_bracketed)
            || symbols().any(|it| *it == Symbol::Repeated)
        {
            Usage::Guess
        } else if (fact.is_hint && comparator != Comparator::Equal)
            || symbols().any(|it| matches!(it, Symbol::Every(_) | Symbol::Nearest(Class::Number)))
        {
            Usage::Fallback
        } else {
            Usage::Bound
        }
    }

    /// Whether it only says which positions are meant, as `1 ≤ i ≤ n` and `j ≤ k_i` do.
    fn is_about_indexes(&self, fact: &Fact, left: &Term, right: &Term) -> bool {
        let variable = |term: &Term| self.statement.symbols.variable(&term.value);
        let is_index = |index: &Term, other: &Term| {
            variable(index).is_some_and(|index| {
                ["i", "j"].contains(&index.base.as_str())
                    && self
                        .fields(&Symbol::Variable(index.clone()), fact.place)
                        .is_empty()
                    && variable(other).is_none_or(|it| !it.subscript.contains(&index.base))
            })
        };
        is_index(left, right) || is_index(right, left)
    }

    /// Whether it only says which kinds of query there are, as `1 ≤ t ≤ 3` does.
    fn is_about_tags(&self, fact: &Fact, left: &Term, right: &Term) -> bool {
        let is_tag = |term: &Term| {
            let variable = self.statement.symbols.variable(&term.value);
            variable.is_some_and(|it| {
                self.fields(&Symbol::Variable(it.clone()), fact.place)
                    .is_empty()
            })
        };
        let is_small = |term: &Term| matches!(term.value, Expression::Number(0..=9));
        self.has_queries && ((is_tag(left) && is_small(right)) || (is_small(left) && is_tag(right)))
    }

    /// `a_i ≠ a_j` and `a_i < a_{i+1}`. `None` if it is about one row.
    fn between_rows(
        &self,
        fact: &Fact,
        left: &Term,
        comparator: Comparator,
        right: &Term,
    ) -> Option<Demand> {
        match comparator {
            Comparator::AtLeast => return self.between_rows(fact, right, Comparator::AtMost, left),
            Comparator::Greater => return self.between_rows(fact, right, Comparator::Less, left),
            _ => {}
        }
        let one = self.statement.symbols.variable(&left.value)?;
        let other = self.statement.symbols.variable(&right.value)?;
        let subscripts = [one.subscript.as_str(), other.subscript.as_str()];
        let are_neighbours = matches!(subscripts, ["i", "i+1"] | ["i-1", "i"] | ["j", "j+1"]);
        let are_any_two = matches!(subscripts, ["i", "j"] | ["j", "i"]);
        if !are_neighbours && !are_any_two && one != other {
            return None;
        }
        let each = if one.is_indexed() { one } else { other };
        let fields = self.fields(&Symbol::Variable(each.clone()), fact.place);
        let entry = match fields[..] {
            [entry] if one.base == other.base => entry,
            _ => return Some(Demand::impossible()),
        };
        Some(match comparator {
            // The story asks for such pairs.
            _ if are_any_two && fact.is_hint => Demand::impossible(),
            Comparator::NotEqual if are_any_two => Demand::of(vec![Rule::Distinct(entry.name)]),
            Comparator::AtMost if one != other => Demand::of(vec![Rule::Sorted(entry.name)]),
            Comparator::Less if one != other => {
                Demand::of(vec![Rule::Sorted(entry.name), Rule::Distinct(entry.name)])
            }
            _ => Demand::impossible(),
        })
    }

    pub fn condition(&self, fact: &Fact, condition: &Condition) -> Vec<Demand> {
        let demand = |binding: &Binding| {
            let resolved = condition.substitute(&|name| binding.value(name, 1));
            match resolved {
                Some(it)
                    if !binding.compares_text && binding.entries().all(|it| it.is_scalar()) =>
                {
                    Demand::of(vec![Rule::Where(it)])
                }
                _ => Demand::impossible(),
            }
        };
        or_impossible(
            self.bindings(&condition.names(), fact.place)
                .iter()
                .map(demand)
                .collect(),
        )
    }

    pub fn total(
        &self,
        fact: &Fact,
        term: &Expression,
        comparator: Comparator,
        limit: &Expression,
        is_per_test: bool,
    ) -> Vec<Demand> {
        let symbols = [term.names(), limit.names()].concat();
        let demand = |binding: &Binding| {
            let resolve = |it: &Expression| it.substitute(&|name| binding.value(name, 1));
            let term = resolve(term)?;
            let limit = resolve(limit)?;
            let last = self.get(term.names().into_iter().max()?)?;
            let summed = match &term {
                Expression::Binary(Operator::Remainder, sides) => &sides[0],
                whole => whole,
            };
            let is_plain_list = last.is_list()
                && last.class() == Class::Number
                && *summed == Expression::Name(last.name);
            if !is_plain_list && !binding.entries().all(|it| it.is_scalar()) {
                return None;
            }
            let is_local = is_per_test && (self.has_tests || !limit.names().is_empty());
            if is_plain_list
                && last.block.is_none()
                && (is_local || comparator == Comparator::Equal)
            {
                return Some(Demand::of(vec![Rule::Where(Condition::Compare(
                    term, comparator, limit,
                ))]));
            }
            let limit = match comparator {
                Comparator::AtMost => limit,
                Comparator::Less => limit.plus(-1),
                _ => return None,
            };
            Some(Demand::of(vec![Rule::Sum { term, limit }]))
        };
        let bindings = self.bindings(&symbols, fact.place);
        or_impossible(
            bindings
                .iter()
                .map(|it| demand(it).unwrap_or_else(Demand::impossible))
                .collect(),
        )
    }
}

pub fn or_impossible(demands: Vec<Demand>) -> Vec<Demand> {
    if demands.is_empty() {
        vec![Demand::impossible()]
    } else {
        demands
    }
}

/// The rules for a comparison of fields. `None` if the notation cannot say it.
fn comparison(
    binding: &Binding,
    left: &Term,
    comparator: Comparator,
    right: &Term,
    strength: Usage,
) -> Option<Vec<Rule>> {
    let last = binding.last()?;
    let are_scalar = binding.entries().all(|it| it.is_scalar());
    let order = |less: &Term, more: &Term, gap| orders(binding, less, more, gap, strength);
    let is_plain = [left, right]
        .iter()
        .any(|it| it.value == Expression::Name(last.name));
    match comparator {
        Comparator::Less => Some(order(left, right, 1)),
        Comparator::AtMost => Some(order(left, right, 0)),
        Comparator::Greater => Some(order(right, left, 1)),
        Comparator::AtLeast => Some(order(right, left, 0)),
        Comparator::Equal if is_plain && (last.class() == Class::Word || !last.is_list()) => {
            Some([order(left, right, 0), order(right, left, 0)].concat())
        }
        _ if are_scalar && strength == Usage::Bound && left.decimals + right.decimals == 0 => {
            Some(vec![Rule::Where(Condition::Compare(
                left.value.clone(),
                comparator,
                right.value.clone(),
            ))])
        }
        _ => None,
    }
}

/// `less + gap <= more`. An absolute value on the left gives two orders.
fn orders(binding: &Binding, less: &Term, more: &Term, gap: i128, strength: Usage) -> Vec<Rule> {
    let decimals = less.decimals.max(more.decimals);
    let sides = match absolute_of(&less.value) {
        Some(inner) => vec![
            (inner.clone(), more.value.clone()),
            (more.value.clone().negated(), inner),
        ],
        None if absolute_of(&more.value).is_some()
            && less.value == Expression::Number(0)
            && gap == 0 =>
        {
            Vec::new()
        }
        None => vec![(less.value.clone(), more.value.clone())],
    };
    let order = |(less, more): (Expression, Expression)| {
        let (less, added) = less.split_constant();
        let (more, taken) = more.split_constant();
        if less == more {
            return None;
        }
        let usage = match usage(binding, &less, &more) {
            Usage::Bound => strength,
            _ if strength != Usage::Bound => return None,
            usage => usage,
        };
        Some(Order {
            less,
            more,
            gap: gap + added - taken,
            decimals,
            usage,
        })
    };
    let orders = sides.into_iter().filter_map(order);
    orders
        .flat_map(with_factor_divided)
        .map(Rule::Order)
        .collect()
}

/// `2 * k ≤ n` as a bound of `k`, if that comes last. It still gives `n` a bound, if `n` has none.
fn with_factor_divided(order: Order) -> Vec<Order> {
    let last = [order.less.names(), order.more.names()]
        .concat()
        .into_iter()
        .max();
    let factor = |side: &Expression| match side {
        Expression::Binary(Operator::Multiply, sides) => match **sides {
            [Expression::Number(factor @ 2..), Expression::Name(name)] if Some(name) == last => {
                Some((factor, sides[1].clone()))
            }
            _ => None,
        },
        _ => None,
    };
    let divided = |side: &Expression, added: i128, factor: i128| {
        let quotient = side
            .clone()
            .plus(added)
            .with(Operator::Divide, Expression::Number(factor));
        if side.names().is_empty() {
            Expression::Number(quotient.value(&[]))
        } else {
            quotient
        }
    };
    let bound = match (order.usage, factor(&order.less), factor(&order.more)) {
        (Usage::Condition, Some((factor, name)), None) => {
            Order::new(name, divided(&order.more, -order.gap, factor))
        }
        (Usage::Condition, None, Some((factor, name))) => {
            Order::new(divided(&order.less, order.gap + factor - 1, factor), name)
        }
        _ => return vec![order],
    };
    vec![
        bound,
        Order {
            usage: Usage::Fallback,
            ..order
        },
    ]
}

fn usage(binding: &Binding, less: &Expression, more: &Expression) -> Usage {
    let Some(last) = binding.last() else {
        return Usage::Implied;
    };
    let is_alone = |side: &Expression, other: &Expression| {
        *side == Expression::Name(last.name) && !other.names().contains(&last.name)
    };
    let mut others = binding.entries().filter(|it| it.name != last.name);
    if !others.all(|it| it.is_scalar() && !last.is_real()) {
        Usage::Implied
    } else if is_alone(less, more) || is_alone(more, less) {
        Usage::Bound
    } else if last.is_scalar() {
        Usage::Condition
    } else {
        Usage::Implied
    }
}

/// `x`, if the expression is `|x|` of one name.
fn absolute_of(expression: &Expression) -> Option<Expression> {
    let name: Name = *expression.names().first()?;
    Some(Expression::Name(name)).filter(|inner| inner.clone().absolute() == *expression)
}
