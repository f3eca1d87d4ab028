//! Turns a statement's stock phrases into rules.

use std::collections::BTreeSet;

use super::catalog::{Catalog, Entry};
use super::formulas::or_impossible;
use super::rule::{Demand, GraphKind, Order, Rule, Usage};
use super::words::binary;
use crate::format::condition::{Comparator, Condition};
use crate::format::expression::{Expression, INDEX, Name};
use crate::format::statement::{Claim, Class, Fact, Noun, Shape};
use crate::format::syntax::{Count, Kind};

impl<'a> Catalog<'a> {
    /// What `fact` asks for. `accepted` are the rules so far.
    pub fn demands(&self, fact: &Fact, accepted: &[Rule]) -> Vec<Demand> {
        match &fact.claim {
            Claim::Compare(left, comparator, right) => self.compare(fact, left, *comparator, right),
            Claim::Condition(condition) => self.condition(fact, condition),
            Claim::Total {
                term,
                comparator,
                limit,
                is_per_test,
            } => self.total(fact, term, *comparator, limit, *is_per_test),
            Claim::Distinct(subjects) => self.distinct(fact, subjects, accepted),
            Claim::DistinctRows(noun) => vec![
                self.distinct_rows(fact, *noun, accepted)
                    .unwrap_or_else(Demand::impossible),
            ],
            Claim::Sorted(subject) => vec![self.ordered(fact, subject, &[Rule::Sorted])],
            Claim::Increasing(subject) => {
                vec![self.ordered(fact, subject, &[Rule::Sorted, Rule::Distinct])]
            }
            Claim::Permutation(subject) => or_impossible(
                self.subjects(fact, subject)
                    .into_iter()
                    .filter_map(permutation)
                    .collect(),
            ),
            Claim::Decimals(decimals) => {
                let reals = self.entries.iter().filter(|entry| entry.is_real());
                vec![Demand::of(
                    reals.map(|it| Rule::Decimals(it.name, *decimals)).collect(),
                )]
            }
            Claim::Graph(shape) => vec![
                self.graph(fact, *shape, accepted)
                    .unwrap_or_else(Demand::impossible),
            ],
            Claim::OneOf(subject, values) => self.choice(fact, subject, values),
            Claim::MostDigits { most, is_of_all } => self.most_digits(fact, *most, *is_of_all),
            Claim::NoLeadingZeros => self.no_leading_zeros(accepted),
            Claim::Binary => binary(accepted),
            Claim::SameLength => self.same_lengths(),
            Claim::Alphabet(_) | Claim::Texts(_) | Claim::LengthName(_) | Claim::TotalName(..) => {
                Vec::new()
            }
        }
    }

    fn choice(&self, fact: &Fact, subject: &Expression, values: &[i128]) -> Vec<Demand> {
        let mut fields = self.subjects(fact, subject);
        if fields.is_empty() {
            fields = self.words_of_letter(subject);
        }
        // `t = 1 or t = 2` only says which kinds of query there are.
        if fields.is_empty() && self.has_queries {
            return Vec::new();
        }
        // "Each number is 0 or 1" is not about the length before those numbers.
        if fields.iter().any(|it| it.is_list()) {
            fields.retain(|it| it.is_list());
        }
        let demand = |it: &Entry| Demand::of(one_of(it, values));
        or_impossible(fields.into_iter().map(demand).collect())
    }

    /// The words called `s`, if `letter` is like `s_i`.
    fn words_of_letter(&self, letter: &Expression) -> Vec<&Entry<'a>> {
        let Some(letter) = self.statement.symbols.variable(letter) else {
            return Vec::new();
        };
        let is_its_word = |it: &&Entry| {
            it.class() == Class::Word && it.variable().is_some_and(|own| own.base == letter.base)
        };
        self.entries.iter().filter(is_its_word).collect()
    }

    fn subjects(&self, fact: &Fact, subject: &Expression) -> Vec<&Entry<'a>> {
        match subject {
            Expression::Name(name) => self.fields(self.statement.symbols.get(*name), fact.place),
            _ => Vec::new(),
        }
    }

    fn distinct(&self, fact: &Fact, subjects: &[Expression], accepted: &[Rule]) -> Vec<Demand> {
        let fields = Vec::from_iter(subjects.iter().flat_map(|it| self.subjects(fact, it)));
        // In "all points A_i are different", no field has that name.
        if fields.is_empty() && !fact.is_hint {
            return or_impossible(Vec::from_iter(self.distinct_rows(
                fact,
                Noun::Other,
                accepted,
            )));
        }
        if let [only] = fields[..]
            && !only.is_list()
            && only.block.is_none()
        {
            return vec![Demand::impossible()];
        }
        if fields.len() == 1 || fields.iter().all(|it| it.is_list()) {
            return or_impossible(fields.into_iter().map(distinct_values).collect());
        }
        // "All values are different" in the story is not about the last line of the input.
        let is_vague = fact.is_hint && subjects.len() == 1;
        if is_vague
            || !fields
                .iter()
                .all(|it| it.is_scalar() && it.class() == Class::Number)
        {
            return vec![Demand::impossible()];
        }
        let mut rules = Vec::new();
        for (at, one) in fields.iter().enumerate() {
            rules.extend(fields[at + 1..].iter().map(|other| unequal(one, other)));
        }
        vec![Demand::of(rules)]
    }

    fn distinct_rows(&self, fact: &Fact, noun: Noun, accepted: &[Rule]) -> Option<Demand> {
        let is_many = |it: &Entry| it.block.is_some() || it.is_list();
        if noun == Noun::Name
            && let Some(word) =
                self.nearest(fact.place, |it| is_many(it) && it.class() == Class::Word)
        {
            return Some(Demand::of(vec![distinct(word)]));
        }
        let entry = self.nearest(fact.place, is_many)?;
        let Some(block) = entry.block else {
            return Some(Demand::of(vec![Rule::Distinct(entry.name)]));
        };
        let fields = Vec::from_iter(block.fields().filter(|field| field.name.is_some()));
        let first = self.get(fields.first()?.name?)?;
        if (fields.len() == 1 && !first.is_list()) || noun == Noun::Name {
            return Some(distinct_values(first));
        }
        // A third column may be no part of what differs, as the weight of a point is not.
        let is_point =
            fields.len() == 2 || fields.len() == 3 && fields[2].label.as_deref() == Some("z");
        let is_whole = noun == Noun::Row && (is_point || fields.len() == 1);
        let mut choices = vec![vec![Rule::DistinctRounds(entry.name)]];
        if let Some(second) = self.second_end(first)
            && accepted
                .iter()
                .any(|it| [unequal(first, second), unequal(second, first)].contains(it))
            && noun == Noun::Row
            && (!self.statement.has_directed_edges || !is_whole)
        {
            // With more columns, only a graph keeps the pairs apart.
            if !is_whole {
                choices.clear();
            }
            choices.insert(0, vec![graph(first, GraphKind::Simple)]);
            return Some(Demand {
                choices,
                is_whole: true,
            });
        }
        Some(Demand { choices, is_whole })
    }

    fn same_lengths(&self) -> Vec<Demand> {
        let words = Vec::from_iter(
            self.entries
                .iter()
                .filter(|it| it.class() == Class::Word && it.is_scalar()),
        );
        // The words of one column are equally long only if some field is that length.
        if let [only] = words[..]
            && only.block.is_some()
            && only.field.kind.names().is_empty()
        {
            return vec![Demand::impossible()];
        }
        let equal = |pair: &[&Entry]| {
            let [one, other] = [pair[0], pair[1]].map(|it| Expression::Name(it.name));
            Demand::of(vec![bound(one.clone(), other.clone()), bound(other, one)])
        };
        words.windows(2).map(equal).collect()
    }

    /// Only one list or column can be in order.
    fn ordered(&self, fact: &Fact, subject: &Expression, rules: &[fn(Name) -> Rule]) -> Demand {
        match self.subjects(fact, subject)[..] {
            [entry] => Demand::of(rules.iter().map(|rule| rule(entry.name)).collect()),
            _ => Demand::impossible(),
        }
    }

    /// The field after `first`, if the two may be the ends of an edge.
    fn second_end(&self, first: &Entry) -> Option<&Entry<'a>> {
        let second = self.get(first.line.get(1)?.name?)?;
        let is_end = |it: &Entry| it.is_scalar() && it.class() == Class::Number;
        let is_first = first.block.is_some() && first.line[0].name == Some(first.name);
        Some(second).filter(|second| is_first && is_end(first) && is_end(second))
    }

    /// The first field of each block that may hold edges.
    pub fn edge_blocks(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries
            .iter()
            .filter(|it| self.second_end(it).is_some())
    }

    fn graph(&self, fact: &Fact, shape: Shape, accepted: &[Rule]) -> Option<Demand> {
        let is_directed = self.statement.has_directed_edges;
        let has_parents = accepted
            .iter()
            .any(|rule| matches!(rule, Rule::Order(it) if it.more.names() == [INDEX]));
        if has_parents {
            return if shape == Shape::Tree {
                Some(Demand::of(Vec::new()))
            } else {
                None
            };
        }
        // The edges come before any queries, which the sentence may follow.
        let mut blocks = Vec::from_iter(self.edge_blocks());
        blocks.sort_by_key(|it| (it.place.sentence != fact.place.sentence, it.name));
        let first = *blocks.first()?;
        // The story may have a graph that is not in the input.
        if fact.is_hint && shape != Shape::Tree && Self::has_constant_limit(first, accepted) {
            return None;
        }
        let mut choices: Vec<Vec<Rule>> = match shape {
            Shape::Tree => blocks.iter().filter_map(|it| self.tree(it)).collect(),
            Shape::Connected if is_directed => return None,
            Shape::Connected => vec![vec![graph(first, GraphKind::Connected)]],
            Shape::NoLoops => vec![vec![unequal(first, self.second_end(first)?)]],
            Shape::NoRepeatedEdges if is_directed && first.line.len() == 2 => {
                vec![vec![Rule::DistinctRounds(first.name)]]
            }
            // The two ends have different bounds in a bipartite graph.
            Shape::NoRepeatedEdges if first.line.len() == 2 => {
                vec![
                    vec![graph(first, GraphKind::Simple)],
                    vec![Rule::DistinctRounds(first.name)],
                ]
            }
            Shape::NoRepeatedEdges => vec![vec![graph(first, GraphKind::Simple)]],
        };
        if let Some(likeliest) = choices.first() {
            choices.insert(0, [self.guessed_ends(first), likeliest.clone()].concat());
        }
        Some(Demand {
            choices,
            is_whole: true,
        })
    }

    /// Whether `first` or the field after it is bounded by a constant. A vertex is bounded by a field.
    fn has_constant_limit(first: &Entry, accepted: &[Rule]) -> bool {
        let is_constant_limit = |rule: &Rule| match rule {
            Rule::Order(it) => {
                let is_end = [first.name, first.name + 1]
                    .map(Expression::Name)
                    .contains(&it.less);
                is_end && it.usage == Usage::Bound && it.more.names().is_empty()
            }
            _ => false,
        };
        accepted.iter().any(is_constant_limit)
    }

    /// If the ends of an edge have no bounds, a test's first number is likely to count the vertices.
    fn guessed_ends(&self, first: &Entry) -> Vec<Rule> {
        let is_first_number =
            |it: &&Entry| it.is_scalar() && it.is_seen_by(first) && !it.counts_tests();
        let vertices = self.entries.iter().find(is_first_number);
        let (Some(vertices), Some(second)) = (vertices, self.second_end(first)) else {
            return Vec::new();
        };
        let mut rules = Vec::new();
        for end in [first, second].map(|it| Expression::Name(it.name)) {
            for order in [
                Order::new(Expression::Number(1), end.clone()),
                Order::new(end, Expression::Name(vertices.name)),
            ] {
                rules.push(Rule::Order(Order {
                    usage: Usage::Guess,
                    ..order
                }));
            }
        }
        rules
    }

    /// A tree has one vertex more than it has edges, whatever the bounds of their ends are.
    fn tree(&self, first: &Entry) -> Option<Vec<Rule>> {
        let Count::Times(edges) = &first.block?.count else {
            return None;
        };
        let ends = [first, self.second_end(first)?];
        let mut rules =
            Vec::from(ends.map(|it| bound(Expression::Name(it.name), edges.clone().plus(1))));
        rules.push(graph(first, GraphKind::Tree));
        Some(rules)
    }
}

pub fn graph(first: &Entry, kind: GraphKind) -> Rule {
    Rule::Graph {
        first: first.name,
        kind,
    }
}

fn bound(less: Expression, more: Expression) -> Rule {
    Rule::Order(Order::new(less, more))
}

/// Values with no gap between them are a range. For a word, they are its characters.
fn one_of(entry: &Entry, values: &[i128]) -> Vec<Rule> {
    let values = BTreeSet::from_iter(values.iter().copied());
    if entry.class() == Class::Word {
        let digits = String::from_iter(values.iter().map(i128::to_string));
        return vec![Rule::Alphabet(entry.name, digits.chars().collect())];
    }
    match (values.first(), values.last()) {
        (Some(&low), Some(&high)) if high - low + 1 == values.len() as i128 => vec![
            bound(Expression::Number(low), Expression::Name(entry.name)),
            bound(Expression::Name(entry.name), Expression::Number(high)),
        ],
        _ => vec![Rule::OneOf(
            entry.name,
            values.iter().map(i128::to_string).collect(),
        )],
    }
}

fn unequal(one: &Entry, other: &Entry) -> Rule {
    let [left, right] = [one, other].map(|it| Expression::Name(it.name));
    Rule::Where(Condition::Compare(left, Comparator::NotEqual, right))
}

/// The values of a table may have to differ across its rows too, which the notation cannot say.
fn distinct_values(entry: &Entry) -> Demand {
    let first = entry
        .block
        .and_then(|it| it.fields().find_map(|field| field.name));
    let is_table = entry.is_list() && first == Some(entry.name);
    Demand {
        is_whole: !is_table,
        ..Demand::of(vec![distinct(entry)])
    }
}

/// A column of words is drawn round by round, so that a sum of their lengths can be kept.
fn distinct(entry: &Entry) -> Rule {
    if entry.line.len() == 1 && !entry.is_list() && matches!(entry.field.kind, Kind::Word { .. }) {
        return Rule::DistinctRounds(entry.name);
    }
    Rule::Distinct(entry.name)
}

/// The values count from 1, or else from 0.
fn permutation(entry: &Entry) -> Option<Demand> {
    let length = match (&entry.field.length, entry.block) {
        (Some(length), _) => length.exact()?,
        (None, Some(block)) => match &block.count {
            Count::Times(times) => times,
            _ => return None,
        },
        (None, None) => return None,
    };
    let from = |first: i128| {
        vec![
            bound(Expression::Number(first), Expression::Name(entry.name)),
            bound(Expression::Name(entry.name), length.clone().plus(first - 1)),
            Rule::Distinct(entry.name),
        ]
    };
    Some(Demand {
        choices: vec![from(1), from(0)],
        is_whole: true,
    })
}
