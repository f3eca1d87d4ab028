//! Rebuilds a draft with some rules, and marks what is still a guess.

use super::catalog::{Catalog, Entry};
use super::ranges::{Ranges, Side};
use super::rule::{GraphKind, Order, Rule, Usage};
use crate::format::condition::{Comparator, Condition};
use crate::format::draft::Draft;
use crate::format::expression::{Bounds, Expression, Interval, Name};
use crate::format::print::Comments;
use crate::format::syntax::{
    Count, Edges, Field, Kind, Location, Repeat, Step, Sum, WordPart, are_alike,
};

struct Builder<'a> {
    catalog: &'a Catalog<'a>,
    rules: &'a [Rule],
    ranges: Ranges<'a>,
    comments: Comments,
}

/// `None` if some rule does not suit its fields.
pub fn apply<'a>(draft: &Draft, catalog: &'a Catalog<'a>, rules: &'a [Rule]) -> Option<Draft> {
    let mut builder = Builder {
        catalog,
        rules,
        ranges: Ranges::new(catalog, rules),
        comments: Comments::new(),
    };
    Some(Draft {
        steps: builder.steps(&draft.steps)?,
        comments: builder.comments,
        ..Draft::default()
    })
}

/// Whether the last of `names` is on the line of `fields`.
fn ends_in(names: &[Name], fields: &[Field]) -> bool {
    let last = names.iter().max();
    fields.iter().any(|field| field.name.as_ref() == last)
}

impl Builder<'_> {
    /// A condition follows its last field, and a sum ends its block.
    fn steps(&mut self, drafted: &[Step]) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        let mut sums = Vec::new();
        for step in drafted {
            match step {
                Step::Line(fields) => {
                    steps.push(Step::Line(fields.iter().map(|it| self.field(it)).collect()));
                    steps.extend(self.conditions(fields));
                    sums.extend(self.sums(fields));
                }
                Step::Repeat(repeat) => steps.push(self.repeat(repeat)?),
                Step::Either(alternatives) => {
                    let built = alternatives.iter().map(|steps| self.steps(steps));
                    steps.push(Step::Either(built.collect::<Option<_>>()?));
                }
                _ => steps.push(step.clone()),
            }
        }
        steps.extend(sums);
        Some(steps)
    }

    fn conditions(&self, fields: &[Field]) -> Vec<Step> {
        let mut conditions = Vec::new();
        for rule in self.rules {
            let condition = match rule {
                Rule::Where(condition) => condition.clone(),
                Rule::Order(Order {
                    less,
                    more,
                    gap,
                    usage: Usage::Condition,
                    ..
                }) if !self.ranges.always_holds(less, *gap, more) => match gap {
                    1 => Condition::Compare(less.clone(), Comparator::Less, more.clone()),
                    _ => Condition::Compare(
                        less.clone(),
                        Comparator::AtMost,
                        more.clone().plus(-gap),
                    ),
                },
                _ => continue,
            };
            if ends_in(&condition.names(), fields) && !conditions.contains(&condition) {
                conditions.push(condition);
            }
        }
        conditions
            .into_iter()
            .map(|it| Step::Where(Location::default(), it))
            .collect()
    }

    fn sums(&self, fields: &[Field]) -> Vec<Step> {
        let mut sums = Vec::new();
        for rule in self.rules {
            if let Rule::Sum { term, limit } = rule
                && ends_in(&[term.names(), limit.names()].concat(), fields)
            {
                sums.push(Step::Sum(Sum {
                    id: 0,
                    location: Location::default(),
                    term: term.clone(),
                    limit: limit.clone(),
                }));
            }
        }
        sums
    }

    fn repeat(&mut self, drafted: &Repeat) -> Option<Step> {
        let has = |name: &Name| drafted.fields().any(|field| field.name == Some(*name));
        let repeat = Repeat {
            body: self.steps(&drafted.body)?,
            is_distinct: self
                .rules
                .iter()
                .any(|it| matches!(it, Rule::DistinctRounds(name) if has(name))),
            count: drafted.count.clone(),
            ..*drafted
        };
        let mut kinds = self.rules.iter().filter_map(|rule| match rule {
            Rule::Graph { first, kind } if has(first) => Some(*kind),
            _ => None,
        });
        let Some(kind) = kinds.clone().max() else {
            return Some(Step::Repeat(repeat));
        };
        // The ends are no fields of a graph, so their marks move to it.
        let is_guessed = |end: &Field| self.comments.contains_key(&end.location);
        if kind == GraphKind::GuessedTree && !kinds.any(|it| it == GraphKind::Connected) {
            self.comments.insert(repeat.location, "a tree".to_owned());
        } else if kind < GraphKind::GuessedTree && repeat.fields().take(2).any(is_guessed) {
            self.comments
                .insert(repeat.location, "numbers of the vertices".to_owned());
        }
        edges(&repeat, kind).map(Step::Edges)
    }

    fn field(&mut self, drafted: &Field) -> Field {
        let mut field = drafted.clone();
        let Some(entry) = drafted.name.and_then(|name| self.catalog.get(name)) else {
            return field;
        };
        for rule in self.rules {
            if let Rule::OneOf(name, values) = rule
                && *name == entry.name
            {
                field.kind = Kind::OneOf(values.clone());
                return field;
            }
        }
        let mut guesses = match &mut field.kind {
            Kind::Number { range, decimals } => self.number(entry, range, decimals),
            kind => self.word(entry, kind),
        };
        if self.rules.contains(&Rule::NoLeadingZeros(entry.name))
            && let Kind::Word { parts, .. } = &mut field.kind
            && let [digits] = &parts[..]
        {
            *parts = without_leading_zeros(digits);
        }
        // In another language, nothing could confirm these.
        let is_unknown = !self.catalog.statement.is_in_english;
        for (is_set, rule, what) in [
            (
                &mut field.is_distinct,
                Rule::Distinct(entry.name),
                "distinctness",
            ),
            (&mut field.is_sorted, Rule::Sorted(entry.name), "order"),
        ] {
            let is_stated = self.rules.contains(&rule);
            *is_set = is_stated || (*is_set && is_unknown);
            if *is_set && !is_stated {
                guesses.push(what);
            }
        }
        if !guesses.is_empty() {
            let is_count = self.catalog.has_tests && entry.is_outermost();
            let label = if is_count {
                None
            } else {
                field.label.as_deref()
            };
            let comment = format!("{} of {}", guesses.join(" and "), label.unwrap_or("tests"));
            self.comments.insert(field.location, comment);
        }
        field
    }

    /// Returns what is still a guess.
    fn number(
        &mut self,
        entry: &Entry,
        range: &mut Bounds,
        decimals: &mut u32,
    ) -> Vec<&'static str> {
        let wanted = self.decimals(entry, *decimals);
        let factor = 10_i128.pow(wanted - *decimals);
        *decimals = wanted;
        let mut guesses = Vec::new();
        for (side, bound, what) in [
            (Side::Low, &mut range.low, "lower bound"),
            (Side::High, &mut range.high, "upper bound"),
        ] {
            let mut limits = self.ranges.limits(entry, side);
            limits.retain(|it| it.decimals <= wanted);
            if limits.is_empty() {
                guesses.push(what);
                limits = self.ranges.guesses(entry, side);
                limits.retain(|it| it.decimals <= wanted);
            }
            if let Some(stated) = self.ranges.tightest(&limits, side, wanted) {
                *bound = stated;
            } else if let Expression::Number(units) = bound {
                *units = units.saturating_mul(factor);
            }
        }
        self.ranges.extents[entry.name] = range.extent(&self.ranges.extents);
        if guesses.len() == 2 {
            vec!["bounds"]
        } else {
            guesses
        }
    }

    /// A real number has the decimals that the cases have `seen`, or more if the statement has.
    fn decimals(&self, entry: &Entry, seen: u32) -> u32 {
        if !entry.is_real() {
            return 0;
        }
        let limits = [Side::Low, Side::High].map(|side| self.ranges.limits(entry, side));
        let stated = self.rules.iter().filter_map(|rule| match rule {
            Rule::Decimals(name, decimals) if *name == entry.name => Some(*decimals),
            _ => None,
        });
        limits
            .iter()
            .flatten()
            .map(|it| it.decimals)
            .chain(stated)
            .fold(seen, u32::max)
    }

    /// Returns what is still a guess.
    fn word(&mut self, entry: &Entry, kind: &mut Kind) -> Vec<&'static str> {
        let alphabet = self.rules.iter().find_map(|rule| match rule {
            Rule::Alphabet(name, characters) if *name == entry.name => Some(characters.clone()),
            _ => None,
        });
        let [low, high] = [Side::Low, Side::High].map(|side| {
            self.ranges
                .tightest(&self.ranges.limits(entry, side), side, 0)
        });
        if let Kind::OneOf(texts) = kind {
            let is_any_word =
                |it: &Vec<char>| it.len() >= 10 || texts.iter().all(|it| it.len() == 1);
            if high.is_none() && !alphabet.as_ref().is_some_and(is_any_word) {
                return if entry.field.label.is_some() {
                    vec!["values"]
                } else {
                    Vec::new()
                };
            }
            *kind = as_word(texts);
        }
        let Kind::Word { parts, is_line } = kind else {
            return Vec::new();
        };
        if let [first, rest] = &mut parts[..] {
            let is_stated = |it: &Vec<char>| {
                first
                    .characters
                    .iter()
                    .chain(&rest.characters)
                    .all(|seen| it.contains(seen))
            };
            if self.catalog.statement.has_prefixes || !alphabet.as_ref().is_some_and(is_stated) {
                return with_prefix([first, rest], alphabet, high);
            }
            rest.length = Bounds {
                low: Expression::Number(1),
                high: rest.length.high.clone().plus(1),
            };
            parts.remove(0);
        }
        let WordPart { characters, length } = &mut parts[0];
        let mut guesses = Vec::new();
        match alphabet {
            Some(stated) => *characters = stated,
            None => guesses.push("characters"),
        }
        if *is_line && !characters.contains(&' ') {
            characters.push(' ');
        } else if !*is_line {
            characters.retain(|it| *it != ' ');
        }
        // A length that is always an earlier value is a part of the layout.
        let is_layout = length
            .exact()
            .is_some_and(|it| !it.names().is_empty() || *it == Expression::Number(1));
        match high {
            Some(high) => {
                *length = Bounds {
                    low: low.unwrap_or(Expression::Number(1)),
                    high,
                }
            }
            None if is_layout => {}
            None => guesses.push("length"),
        }
        self.ranges.extents[entry.name] = length
            .extent(&self.ranges.extents)
            .intersect(Interval::new(0, i128::MAX));
        guesses
    }
}

/// Each part of a word such as `e4` gets the stated characters of its own class. Returns what is
/// still a guess.
fn with_prefix(
    parts: [&mut WordPart; 2],
    alphabet: Option<Vec<char>>,
    longest: Option<Expression>,
) -> Vec<&'static str> {
    if let Some(longest) = longest {
        parts[1].length.high = longest.plus(-1);
    }
    for part in parts {
        let mut stated = alphabet.clone().unwrap_or_default();
        stated.retain(|&it| part.characters.iter().any(|&seen| are_alike(it, seen)));
        if !stated.is_empty() {
            part.characters = stated;
        }
    }
    vec!["parts"]
}

fn without_leading_zeros(digits: &WordPart) -> Vec<WordPart> {
    let mut first = WordPart {
        characters: digits.characters.clone(),
        length: Bounds::between(1, 1),
    };
    first.characters.retain(|&it| it != '0');
    let mut rest = digits.clone();
    rest.length = Bounds {
        low: rest.length.low.plus(-1),
        high: rest.length.high.plus(-1),
    };
    vec![first, rest]
}

/// A word that may be any of `texts`.
fn as_word(texts: &[String]) -> Kind {
    let mut characters = Vec::from_iter(texts.iter().flat_map(|it| it.chars()));
    characters.sort_unstable();
    characters.dedup();
    let longest = texts.iter().map(|it| it.chars().count()).max().unwrap_or(1);
    Kind::word(characters, Bounds::between(1, longest as i128), false)
}

/// The block as a graph. `None` unless its first two fields are vertices, and nothing else is asked
/// of them.
fn edges(repeat: &Repeat, kind: GraphKind) -> Option<Edges> {
    let (Count::Times(count), [Step::Line(fields), conditions @ ..]) =
        (&repeat.count, &repeat.body[..])
    else {
        return None;
    };
    let [from, to, others @ ..] = &fields[..] else {
        return None;
    };
    let (Kind::Number { range: first, .. }, Kind::Number { range: second, .. }) =
        (&from.kind, &to.kind)
    else {
        return None;
    };
    let ends = [Expression::Name(from.name?), Expression::Name(to.name?)];
    let is_no_loop = |step: &Step| match step {
        Step::Where(_, Condition::Compare(left, Comparator::NotEqual, right)) => {
            ends.contains(left) && ends.contains(right)
        }
        _ => false,
    };
    let Expression::Number(first_vertex @ 0..=1) = first.low else {
        return None;
    };
    let vertices = second.high.clone().plus(1 - first_vertex);
    let is_sorted = second.low.names() == ends[0].names();
    let are_alike = [first.high.clone(), first.high.clone().plus(1)].contains(&second.high)
        && (is_sorted || second.low == first.low);
    let is_tree = kind >= GraphKind::GuessedTree;
    if !are_alike
        || !conditions.iter().all(is_no_loop)
        || (is_tree && *count != vertices.clone().plus(-1))
    {
        return None;
    }
    Some(Edges {
        location: repeat.location,
        vertices,
        count: count.clone(),
        is_connected: kind > GraphKind::Simple,
        is_sorted,
        first_vertex: first_vertex as usize,
        fields: others.to_vec(),
    })
}
