//! A best-first search for the cheapest layout that fits every example. It walks all of them at once.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use super::layout::{Cursor, Frame, Layout, Part, Shape, Size, Text};
use crate::model::{Budget, Cancel};

const TIME_LIMIT: Duration = Duration::from_secs(2);
const MOST_STATES: usize = 100_000;
const MOST_PARTS: usize = 12;
/// A line of more single values than this is no header.
const MOST_SINGLES: usize = 12;

/// In hundredths of a line.
type Cost = usize;

struct State<'a> {
    layout: Layout,
    /// Each example's place in its first time round.
    cursors: Vec<Cursor<'a>>,
    /// The part that each token in scope came from.
    origins: Vec<usize>,
    is_final: bool,
}

/// The layout; and, unless it fits, the example and the line at which it stops.
pub fn search<'a>(texts: &'a [Text<'a>], cancel: &Cancel) -> (Layout, Option<(usize, usize)>) {
    let (mut states, mut queue) = (Vec::new(), BinaryHeap::new());
    for (frame, cost) in frames(texts) {
        if let Some(cursors) = texts.iter().map(|text| Some(frame.open(text)?.0)).collect() {
            queue.push(Reverse((cost, states.len())));
            states.push(State {
                layout: Layout {
                    frame,
                    parts: Vec::new(),
                },
                cursors,
                origins: Vec::new(),
                is_final: false,
            });
        }
    }
    let mut budget = Budget::new(TIME_LIMIT, MOST_STATES as u64);
    let mut furthest = (0, 0);
    let mut visits = HashMap::new();
    while let Some(Reverse((cost, number))) = queue.pop().filter(|_| {
        budget.spend();
        states.len() < MOST_STATES && !budget.is_spent() && !cancel.is_cancelled()
    }) {
        let state = &states[number];
        if state.is_final {
            return (state.layout.clone(), None);
        }
        // Many layouts lead to the same place, and only the cheapest few are worth going on from.
        let places = (
            state.layout.frame as u8,
            Vec::from_iter(state.cursors.iter().map(|cursor| cursor.at)),
        );
        let visits = visits
            .entry(places)
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if *visits
            > if state.layout.frame == Frame::Once {
                6
            } else {
                24
            }
        {
            continue;
        }
        let mut next = Vec::new();
        if texts
            .iter()
            .all(|text| state.layout.read(text, &mut |_, _, _, _| ()).is_some())
        {
            let doubt = match state.layout.frame {
                Frame::Once => 0,
                // Only answers can speak for tests that nothing in the input announces.
                Frame::ToEnd if texts.iter().all(|text| text.answer.is_none()) => 450,
                _ if state.layout.has_tests(texts) => 0,
                _ => 350,
            };
            next.push((
                doubt,
                State {
                    layout: state.layout.clone(),
                    cursors: Vec::new(),
                    origins: Vec::new(),
                    is_final: true,
                },
            ));
        }
        let is_plain = |part: &Part| *part != Part::Line(Shape::Free);
        if state.layout.frame == Frame::Once && state.layout.parts.iter().all(is_plain) {
            let lines: usize = state.cursors.iter().map(|cursor| cursor.at).sum();
            furthest = if lines > furthest.0 {
                (lines, number)
            } else {
                furthest
            };
        }
        for (more, part) in state
            .parts()
            .into_iter()
            .filter(|_| state.layout.parts.len() < MOST_PARTS)
        {
            next.extend(state.after(part).map(|state| (more, state)));
        }
        for (more, state) in next {
            queue.push(Reverse((cost + more, states.len())));
            states.push(state);
        }
    }
    let best = &states[furthest.1];
    let example = best
        .cursors
        .iter()
        .position(|cursor| cursor.at < cursor.lines.len())
        .unwrap_or(0);
    (
        best.layout.clone(),
        Some((
            example,
            best.cursors.get(example).map_or(0, |cursor| cursor.at),
        )),
    )
}

/// `Once` comes first.
fn frames(texts: &[Text]) -> Vec<(Frame, Cost)> {
    let line = |text: &Text, is_last: bool| {
        if is_last {
            text.lines.last()
        } else {
            text.lines.first()
        }
        .map(|line| line.tokens.join(" "))
        .unwrap_or_default()
    };
    let last = texts
        .first()
        .map(|text| line(text, true))
        .unwrap_or_default();
    let is_closing = last.split(' ').all(|token| {
        ["0", "-1", "0.0", "#", "*", ".", "end"].contains(&token.to_lowercase().as_str())
    });
    let has_one_test = texts
        .iter()
        .all(|text| line(text, false) == "1" && text.lines.len() > 2);
    let is_counted = |text: &Text| {
        text.answer
            .zip(line(text, false).parse::<usize>().ok())
            .is_some_and(|((lines, _), count)| count > 0 && lines > 0 && lines % count == 0)
    };
    let counted = if has_one_test || texts.iter().all(is_counted) {
        80
    } else {
        235
    };
    let mut frames = vec![
        (Frame::Once, 0),
        (Frame::Counted, counted),
        (Frame::ToEnd, 380),
    ];
    frames.extend(
        (is_closing && texts.iter().all(|text| line(text, true) == last))
            .then_some((Frame::Closed, 120)),
    );
    frames
}

impl<'a> State<'a> {
    fn after(&self, part: Part) -> Option<Self> {
        let (mut cursors, mut layout, mut origins) = (
            self.cursors.clone(),
            self.layout.clone(),
            self.origins.clone(),
        );
        cursors
            .iter_mut()
            .try_for_each(|cursor| cursor.part(&part, 0, &mut |_, _, _| ()))?;
        origins.resize(cursors.first()?.scope.len(), layout.parts.len());
        layout.parts.push(part);
        cursors
            .iter()
            .zip(&self.cursors)
            .any(|(new, old)| new.at > old.at)
            .then_some(Self {
                layout,
                cursors,
                origins,
                is_final: false,
            })
    }

    /// The lengths that the tokens in scope could give. One that is nearer, or still unused, is likelier.
    fn sizes(&self) -> Vec<(Cost, Size)> {
        const FORMS: [(i64, i64, Cost); 8] = [
            (1, 0, 0),
            (1, -1, 40),
            (1, 1, 70),
            (2, 0, 70),
            (2, -1, 120),
            (2, 1, 130),
            (3, 0, 120),
            (2, -2, 150),
        ];
        let used = self.layout.parts.iter().filter_map(|part| match part {
            Part::Line(Shape::Values(_, size)) => *size,
            Part::Repeat(size, _) => Some(*size),
            Part::Line(_) => None,
        });
        let used: Vec<usize> = used.flat_map(Size::places).collect();
        let is_small = |place: &usize| {
            self.cursors.iter().all(|cursor| {
                (0..=cursor.lines.len().max(1 << 20) as i64).contains(&cursor.scope[*place])
            })
        };
        let places: Vec<usize> = (0..self.origins.len()).filter(is_small).collect();
        let own = |place: usize| {
            4 * (self.layout.parts.len() - self.origins[place])
                + place
                + if used.contains(&place) { 20 } else { 0 }
        };
        let mut sizes = Vec::new();
        for &place in &places {
            sizes.extend(FORMS.map(|(factor, offset, cost)| {
                (own(place) + cost, Size::Linear(place, factor, offset))
            }));
            sizes.push((own(place) + 150, Size::Power(place)));
            for &other in places.iter().filter(|&&other| other > place) {
                sizes.extend(
                    [Size::Product(place, other), Size::Sum(place, other)]
                        .map(|size| (own(place) + 160, size)),
                );
            }
        }
        sizes
    }

    /// The shapes that the next line may have, in the first example that has one.
    fn shapes(&self, cursors: &[Cursor], sizes: &[(Cost, Size)]) -> Vec<(Cost, Shape)> {
        let Some((cursor, line)) = cursors
            .iter()
            .find_map(|cursor| Some((cursor, cursor.lines.get(cursor.at)?)))
        else {
            return Vec::new();
        };
        let (width, known) = (line.tokens.len(), cursor.scope.len());
        let mut shapes = Vec::from_iter(
            (width <= MOST_SINGLES).then_some((100 + 45 * width, Shape::Values(width, None))),
        );
        for singles in 0..=width.min(3) {
            let own =
                (0..singles).map(|place| (100 + 45 * singles, Size::Linear(known + place, 1, 0)));
            let own = own.chain(
                (singles > 0)
                    .then(|| (200 + 45 * singles, Size::Linear(known + singles - 1, 2, 0))),
            );
            let earlier = sizes
                .iter()
                .map(|&(cost, size)| (cost + 200 * singles, size))
                .filter(|_| singles < 2);
            let scope: Vec<i64> = cursor
                .scope
                .iter()
                .copied()
                .chain(
                    line.tokens[..singles]
                        .iter()
                        .map(|token| token.parse().unwrap_or(-1)),
                )
                .collect();
            let fits = |size: Size| {
                size.value(&scope)
                    .is_some_and(|length| singles + length == width || (singles, length) == (0, 0))
            };
            shapes.extend(
                own.chain(earlier)
                    .filter(|(_, size)| fits(*size))
                    .map(|(cost, size)| (195 + cost, Shape::Values(singles, Some(size)))),
            );
        }
        shapes
    }

    /// What may come next.
    fn parts(&self) -> Vec<(Cost, Part)> {
        let sizes = self.sizes();
        let mut parts: Vec<(Cost, Part)> = self
            .shapes(&self.cursors, &sizes)
            .into_iter()
            // Outside a block, two values after a 2 are likelier a list.
            .map(|(cost, shape)| {
                (
                    cost - if matches!(shape, Shape::Values(0, _)) {
                        20
                    } else {
                        0
                    },
                    Part::Line(shape),
                )
            })
            .collect();
        // Alone in a frame, a free line would fit anything.
        let has_words = |cursor: &Cursor| {
            cursor.lines.get(cursor.at).is_some_and(|line| {
                line.tokens
                    .iter()
                    .any(|token| token.starts_with(char::is_alphabetic))
            })
        };
        let is_text = self.cursors.iter().all(has_words);
        if is_text
            || (self.layout.frame == Frame::Once
                && !self.layout.parts.contains(&Part::Line(Shape::Free)))
        {
            parts.push((if is_text { 650 } else { 1200 }, Part::Line(Shape::Free)));
        }
        for &(cost, size) in &sizes {
            let is_possible = |cursor: &Cursor| {
                size.value(&cursor.scope)
                    .is_some_and(|times| times <= cursor.lines.len() - cursor.at)
            };
            if !self.cursors.iter().all(is_possible) {
                continue;
            }
            let entered: Vec<Cursor> = self
                .cursors
                .iter()
                .filter(|cursor| size.value(&cursor.scope) != Some(0))
                .take(1)
                .cloned()
                .collect();
            for (first_cost, first) in self.shapes(&entered, &sizes) {
                let first_cost = first_cost
                    + if self.is_narrow_list(first, size) {
                        150
                    } else {
                        0
                    };
                parts.push((100 + cost + first_cost, Part::Repeat(size, vec![first])));
                let mut after = entered.clone();
                if cost < 40 && after[0].line(first, [0; 3], &mut |_, _, _| ()).is_some() {
                    let inner = (entered[0].scope.len()..after[0].scope.len())
                        .map(|place| (0, Size::Linear(place, 1, 0)));
                    let sizes: Vec<(Cost, Size)> = sizes
                        .iter()
                        .copied()
                        .filter(|(cost, _)| *cost < 40)
                        .chain(inner)
                        .collect();
                    parts.extend(
                        self.shapes(&after, &sizes)
                            .into_iter()
                            .map(|(more, second)| {
                                (
                                    250 + cost + first_cost + more,
                                    Part::Repeat(size, vec![first, second]),
                                )
                            }),
                    );
                }
            }
            if self.are_queries(size) {
                parts.push((435 + cost, Part::Repeat(size, vec![Shape::Query])));
            }
            parts.extend(is_text.then(|| (750 + cost, Part::Repeat(size, vec![Shape::Free]))));
        }
        parts
    }

    /// Whether rows of `shape` would be lists that always have the same few values. Those are likelier fields.
    fn is_narrow_list(&self, shape: Shape, times: Size) -> bool {
        let Shape::Values(0, Some(length)) = shape else {
            return false;
        };
        let entered = self
            .cursors
            .iter()
            .filter(|cursor| times.value(&cursor.scope) != Some(0));
        let lengths: Vec<Option<usize>> =
            entered.map(|cursor| length.value(&cursor.scope)).collect();
        let is_grid = matches!((times, length), (Size::Linear(rows, 1, 0), Size::Linear(columns, 1, 0)) if columns == rows + 1);
        lengths
            .iter()
            .all(|length| *length == lengths[0] && *length <= Some(if is_grid { 3 } else { 4 }))
    }

    /// Whether the next `size` lines are of a few kinds, each known by its first token.
    fn are_queries(&self, size: Size) -> bool {
        let mut widths = HashMap::new();
        let lines = self.cursors.iter().flat_map(|cursor| {
            cursor.lines[cursor.at..]
                .iter()
                .take(size.value(&cursor.scope).unwrap_or(0))
        });
        let mut count = 0;
        lines.inspect(|_| count += 1).all(|line| {
            line.tokens.len() <= 7
                && (line.tokens[0].len() == 1 || line.tokens[0].parse::<i64>().is_err())
                && *widths.entry(line.tokens[0]).or_insert(line.tokens.len()) == line.tokens.len()
                && widths.len() <= 6
        }) && count > widths.len()
            && widths
                .keys()
                .all(|tag| tag.parse().map_or(true, |tag: u8| tag <= 4))
    }
}
