//! A best-first search for the cheapest layout that fits every example.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use super::layout::{Frame, Layout, Part, Shape};
use super::state::{Cost, State};
use super::text::Text;
use crate::model::{Budget, Cancel};

const TIME_LIMIT: Duration = Duration::from_secs(2);
const MAX_STATES: usize = 100_000;
const MAX_PARTS: usize = 12;

/// The cheapest layout that fits, or else the one that got furthest.
pub struct Found {
    pub layout: Layout,
    pub stuck: Option<Stuck>,
}

/// Where a layout stops fitting.
#[derive(Clone, Copy, Default)]
pub struct Stuck {
    pub example: usize,
    /// An index into `Text::lines`.
    pub row: usize,
}

#[derive(Default)]
struct Search<'a> {
    states: Vec<State<'a>>,
    /// Indexes into `states`. Of equal costs, the oldest comes first.
    queue: BinaryHeap<Reverse<(Cost, usize)>>,
    /// How many states were taken from the queue, for each frame and position in the examples.
    visits: HashMap<(Frame, Vec<usize>), usize>,
    /// Of the states with no frame and no free line, the one that has read most.
    furthest: usize,
}

pub fn search<'a>(texts: &'a [Text<'a>], cancel: &Cancel) -> Found {
    let mut search = Search::default();
    for (cost, frame) in frames(texts) {
        if let Some(state) = State::start(frame, texts) {
            search.push(cost, state);
        }
    }
    let mut budget = Budget::new(TIME_LIMIT, MAX_STATES as u64);
    while let Some(Reverse((cost, index))) = search.queue.pop() {
        budget.spend();
        if search.states.len() >= MAX_STATES || budget.is_spent() || cancel.is_cancelled() {
            break;
        }
        if search.states[index].is_final {
            return Found {
                layout: search.states.swap_remove(index).layout,
                stuck: None,
            };
        }
        if search.visit(index) {
            search.expand(index, cost, texts);
        }
    }
    search.give_up()
}

impl<'a> Search<'a> {
    fn push(&mut self, cost: Cost, state: State<'a>) {
        self.queue.push(Reverse((cost, self.states.len())));
        self.states.push(state);
    }

    /// Many layouts lead to the same position. Returns whether this is one of the cheapest few.
    fn visit(&mut self, index: usize) -> bool {
        let state = &self.states[index];
        let frame = state.layout.frame;
        let positions = state.cursors.iter().map(|cursor| cursor.at).collect();
        let visits = self.visits.entry((frame, positions)).or_default();
        *visits += 1;
        *visits <= if frame == Frame::Once { 6 } else { 24 }
    }

    /// Queues the states that follow from the one at `index`.
    fn expand(&mut self, index: usize, cost: Cost, texts: &[Text]) {
        let state = &self.states[index];
        let layout = &state.layout;
        if layout.frame == Frame::Once
            && !layout.parts.contains(&Part::Line(Shape::Free))
            && state.lines_read() > self.states[self.furthest].lines_read()
        {
            self.furthest = index;
        }
        let mut next = Vec::new();
        if texts.iter().all(|text| layout.rounds(text).is_some()) {
            next.push((final_cost(layout, texts), state.finished()));
        }
        if layout.parts.len() < MAX_PARTS {
            for (more, part) in state.next_parts() {
                if let Some(after) = state.after(part) {
                    next.push((more, after));
                }
            }
        }
        for (more, state) in next {
            self.push(cost + more, state);
        }
    }

    fn give_up(mut self) -> Found {
        let State {
            layout, cursors, ..
        } = self.states.swap_remove(self.furthest);
        let unfinished = cursors.iter().position(|cursor| cursor.peek().is_some());
        let example = unfinished.unwrap_or(0);
        let row = cursors.get(example).map_or(0, |cursor| cursor.at);
        let stuck = Some(Stuck { example, row });
        Found { layout, stuck }
    }
}

/// The cost of ending the search with a layout that fits.
fn final_cost(layout: &Layout, texts: &[Text]) -> Cost {
    match layout.frame {
        Frame::Once => 0,
        // When the input does not announce its tests, only answers are evidence for them.
        Frame::ToEnd if texts.iter().all(|text| text.answer.is_none()) => 450,
        _ if layout.has_tests(texts) => 0,
        _ => 350,
    }
}

/// The frames to try. `Once` comes first.
fn frames(texts: &[Text]) -> Vec<(Cost, Frame)> {
    let has_one_test = |text: &Text| text.first_line() == "1" && text.lines.len() > 2;
    let looks_counted = texts.iter().all(has_one_test) || texts.iter().all(count_divides_answer);
    let mut frames = vec![
        (0, Frame::Once),
        (if looks_counted { 80 } else { 235 }, Frame::Counted),
        (380, Frame::ToEnd),
    ];
    if have_closing_line(texts) {
        frames.push((120, Frame::Closed));
    }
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
