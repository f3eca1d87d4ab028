//! A best-first search for the cheapest layout that fits every example.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use super::clues::{CONFLICT, Naming};
use super::layout::{Address, Cost, Frame, Layout, Part, Shape, are_queries};
use super::state::State;
use super::text::Text;
use crate::format::expression::{Expression, Operator};
use crate::format::statement::Statement;
use crate::model::{Budget, Cancel};

const TIME_LIMIT: Duration = Duration::from_secs(2);
const MAX_STATES: usize = 100_000;
/// A statement leads the search, so a layout that it has not found by then is unlikely to be found.
const MAX_STATES_WITH_STATEMENT: usize = 40_000;
const MAX_PARTS: usize = 12;
/// A layout that costs only this much more than the cheapest fits equally well.
const TIE: Cost = 25;

/// The cheapest layout that fits, or else the one that got furthest.
pub struct Found {
    pub layout: Layout,
    pub naming: Naming,
    pub stuck: Option<Stuck>,
}

/// Where a layout stops fitting.
#[derive(Clone, Copy)]
pub struct Stuck {
    pub example: usize,
    /// An index into `Text::lines`.
    pub row: usize,
}

struct Search<'a> {
    texts: &'a [Text<'a>],
    statement: &'a Statement,
    budget: Budget,
    max_states: usize,
    states: Vec<State<'a>>,
    /// An estimate of the final cost, an index into `states`, and the cost so far. Of equal
    /// estimates, the oldest comes first.
    queue: BinaryHeap<Reverse<(Cost, usize, Cost)>>,
    /// How many states were taken from the queue, for each frame, position in the examples, and
    /// set of the statement's items.
    visits: HashMap<(Frame, Vec<usize>, u64), usize>,
    /// Of the states with the likeliest frame and no free line, the one that has read most.
    furthest: usize,
}

/// The best layout, and another that fits equally well, if there is one.
pub fn search<'a>(
    texts: &'a [Text<'a>],
    statement: &'a Statement,
    cancel: &Cancel,
) -> (Found, Option<Found>) {
    let mut search = Search {
        texts,
        statement,
        budget: Budget::new(TIME_LIMIT, MAX_STATES as u64),
        max_states: if statement.items.is_empty() {
            MAX_STATES
        } else {
            MAX_STATES_WITH_STATEMENT
        },
        states: Vec::new(),
        queue: BinaryHeap::new(),
        visits: HashMap::new(),
        furthest: 0,
    };
    for (cost, frame) in frames(texts, statement) {
        if let Some(state) = State::start(frame, texts, statement) {
            search.push(cost, state);
        }
    }
    let Some((cost, best)) = search.next_fit(Cost::MAX, cancel) else {
        return (search.give_up(), None);
    };
    while let Some((_, other)) = search.next_fit(cost + TIE, cancel) {
        if other.layout != best.layout {
            return (best, Some(other));
        }
    }
    (best, None)
}

impl<'a> Search<'a> {
    /// The next layout that fits, if it costs at most `limit`.
    fn next_fit(&mut self, limit: Cost, cancel: &Cancel) -> Option<(Cost, Found)> {
        while let Some(Reverse((estimate, index, cost))) = self.queue.pop() {
            self.budget.spend();
            let is_over = self.states.len() >= self.max_states || self.budget.is_spent();
            if estimate > limit || is_over || cancel.is_cancelled() {
                break;
            }
            let state = &self.states[index];
            if state.is_final {
                let found = Found {
                    layout: state.layout.clone(),
                    naming: state.naming.clone(),
                    stuck: None,
                };
                return Some((cost, found));
            }
            if self.visit(index) {
                self.expand(index, cost);
            }
        }
        None
    }

    fn push(&mut self, cost: Cost, state: State<'a>) {
        let mut estimate = cost;
        if !state.is_final {
            estimate += state.naming.cost_of_rest(self.statement) / 4;
        }
        self.queue
            .push(Reverse((estimate, self.states.len(), cost)));
        self.states.push(state);
    }

    /// Many layouts lead to the same position. Returns whether this is one of the cheapest few.
    fn visit(&mut self, index: usize) -> bool {
        let state = &self.states[index];
        if !state.cursors.iter().all(|it| state.layout.may_repeat(it)) {
            return false;
        }
        let frame = state.layout.frame;
        let positions = state.cursors.iter().map(|cursor| cursor.at).collect();
        let visits = self
            .visits
            .entry((frame, positions, state.naming.taken))
            .or_default();
        *visits += 1;
        *visits <= if frame == Frame::Once { 6 } else { 60 }
    }

    /// Queues the states that follow from the one at `index`.
    fn expand(&mut self, index: usize, cost: Cost) {
        let Self {
            texts, statement, ..
        } = *self;
        let state = &self.states[index];
        let layout = &state.layout;
        if layout.frame == self.states[0].layout.frame
            && !layout.parts.contains(&Part::Line(Shape::Free))
            && state.lines_read() > self.states[self.furthest].lines_read()
        {
            self.furthest = index;
        }
        let mut next = Vec::new();
        if fits(layout, texts, statement) {
            let rest = state.naming.cost_of_rest(statement);
            next.push((
                final_cost(layout, texts, statement) + rest,
                state.finished(),
            ));
        }
        if layout.parts.len() < MAX_PARTS {
            for (more, part) in state.next_parts(statement) {
                let named = state.after(part, statement).into_iter();
                next.extend(named.map(|(conflict, after)| (more + conflict, after)));
            }
        }
        for (more, state) in next {
            self.push(cost + more, state);
        }
    }

    fn give_up(mut self) -> Found {
        let State {
            layout,
            naming,
            cursors,
            ..
        } = self.states.swap_remove(self.furthest);
        let unfinished = cursors.iter().position(|cursor| cursor.peek().is_some());
        let example = unfinished.unwrap_or(0);
        let row = cursors.get(example).map_or(0, |cursor| cursor.at);
        let stuck = Some(Stuck { example, row });
        Found {
            layout,
            naming,
            stuck,
        }
    }
}

/// Whether all the rounds fit, and not only the first. Each part must have some line.
fn fits(layout: &Layout, texts: &[Text], statement: &Statement) -> bool {
    if !texts.iter().all(|text| layout.rounds(text).is_some()) {
        return false;
    }
    let rows = layout.rows(texts);
    layout.parts.iter().enumerate().all(|(index, part)| {
        rows.get(&Address {
            part: index,
            line: 0,
        })
        .is_some_and(|rows| {
            part.shapes() != [Shape::Query]
                || are_queries(
                    rows.iter().map(|row| row.line),
                    statement.may_have_queries(),
                )
        })
    })
}

/// The cost of ending the search with a layout that fits.
fn final_cost(layout: &Layout, texts: &[Text], statement: &Statement) -> Cost {
    match layout.frame {
        Frame::Once if may_hide_tests(layout) => 300,
        Frame::Once => 0,
        Frame::Counted if statement.has_tests() => 0,
        Frame::Counted if statement.has_one_test => 350,
        Frame::ToEnd if statement.has_one_test => 2 * CONFLICT,
        // When the input does not announce its tests, only answers are evidence for them.
        Frame::ToEnd if texts.iter().all(|text| text.answer.is_none()) => 450,
        _ if layout.has_tests(texts) => 0,
        _ => 350,
    }
}

/// Whether it is like `t; repeat 2 * t { s }`, which also fits tests of two lines each.
fn may_hide_tests(layout: &Layout) -> bool {
    let [Part::Line(first), Part::Repeat { times, .. }] = &layout.parts[..] else {
        return false;
    };
    *first == Shape::values(1, None)
        && matches!(
            times,
            Expression::Binary(Operator::Multiply | Operator::Power, _)
        )
}

/// The frames to try, the likeliest first.
fn frames(texts: &[Text], statement: &Statement) -> Vec<(Cost, Frame)> {
    let has_one_test = |text: &Text| text.first_line() == "1" && text.lines.len() > 2;
    let has_answers_for_tests =
        texts.iter().all(count_divides_answer) && texts.iter().any(|it| it.first_line() != "1");
    let looks_counted = texts.iter().all(has_one_test) || has_answers_for_tests;
    let mut frames = vec![
        (if has_answers_for_tests { 150 } else { 0 }, Frame::Once),
        (if looks_counted { 80 } else { 235 }, Frame::Counted),
        (380, Frame::ToEnd),
    ];
    if have_closing_line(texts) {
        frames.push((120, Frame::Closed));
    }
    if statement.has_tests() {
        for (cost, frame) in &mut frames {
            *cost = if *frame == Frame::Counted {
                0
            } else {
                *cost + 2 * CONFLICT
            };
        }
    }
    frames.sort_by_key(|(cost, _)| *cost);
    frames
}

/// Whether the first line is a number that divides the number of lines in the answer.
fn count_divides_answer(text: &Text) -> bool {
    match (text.first_line().parse::<usize>(), text.answer) {
        (Ok(count), Some(answer)) => count > 0 && answer.lines > 0 && answer.lines % count == 0,
        _ => false,
    }
}

/// Whether all the examples end with the same line, and it is a usual one such as `0 0`.
fn have_closing_line(texts: &[Text]) -> bool {
    const USUAL: [&str; 7] = ["0", "-1", "0.0", "#", "*", ".", "end"];
    let last = texts.first().map(Text::last_line).unwrap_or_default();
    let is_usual = |token: &str| USUAL.contains(&token.to_lowercase().as_str());
    last.split(' ').all(is_usual) && texts.iter().all(|text| text.last_line() == last)
}
