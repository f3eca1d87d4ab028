//! Writes the steps of a format, and tries a block again when its values lead nowhere.

use std::collections::HashSet;

use super::shape::LARGEST_SIZE;
use super::state::{Generator, SMALL, Stop, Style};
use super::sums::sums_in;
use crate::format::expression::{INDEX, Interval, Name};
use crate::format::graphs::random_edges;
use crate::format::syntax::{Count, Edges, Repeat, Step};

/// No more tests are added to an input of this length.
const ENOUGH_BYTES: usize = 8 << 20;
/// How often an `until` block is repeated at most.
const MAX_UNCOUNTED: i128 = 100;
const MAX_TRIES: u32 = 300;

impl Generator<'_> {
    /// Writes all the steps of the format.
    pub fn whole_input(&mut self) -> Result<(), Stop> {
        self.steps_with_retries(&self.format.steps, INDEX, false)
    }

    /// Writes `steps`, or nothing. A failed try is repeated, at a size that is likelier to work,
    /// if one of their own names may be the cause. Those start at `first_name`.
    /// Steps that are optional are not tried again once they exceed a sum.
    fn steps_with_retries(
        &mut self,
        steps: &[Step],
        first_name: Name,
        are_optional: bool,
    ) -> Result<(), Stop> {
        let start = self.checkpoint();
        let size = self.size;
        let mut tries = 0;
        while let Err(stop) = self.steps(steps) {
            self.restore(&start);
            tries += 1;
            let may_work = match stop {
                Stop::DeadEnd { cause, .. } => cause >= first_name,
                Stop::SumExceeded(_) => !are_optional,
                Stop::TooLong(_) | Stop::Cancelled => false,
            };
            if !may_work || tries == MAX_TRIES || self.has_wasted_too_much() {
                self.size = size;
                let earlier_name = first_name.saturating_sub(1);
                return Err(if may_work {
                    stop.blame(earlier_name)
                } else {
                    stop
                });
            }
            if matches!(stop, Stop::SumExceeded(_)) {
                self.size = (self.size - 1).max(1);
            } else if size > SMALL {
                self.size = (self.size - 1).max(SMALL);
            } else if tries % 10 == 0 {
                self.size += 1;
            }
        }
        self.size = size;
        Ok(())
    }

    fn steps(&mut self, steps: &[Step]) -> Result<(), Stop> {
        for (at, step) in steps.iter().enumerate() {
            match step {
                Step::Line(fields) => self.line(fields, &steps[at..])?,
                Step::Repeat(repeat) => self.repeat(repeat)?,
                Step::Edges(edges) => self.edges(edges)?,
                Step::Either(alternatives) => self.either(alternatives)?,
                Step::Sum(sum) => self.add_to_sum(sum)?,
                Step::Where(location, condition) => self.require(*location, condition)?,
            }
        }
        Ok(())
    }

    /// Other rounds may choose another alternative, so this one says nothing about their length.
    fn either(&mut self, alternatives: &[Vec<Step>]) -> Result<(), Stop> {
        let chosen = self.random.usize(..alternatives.len());
        let copies = std::mem::replace(&mut self.copies, 1.0);
        let outcome = self.steps(&alternatives[chosen]);
        self.copies = copies;
        outcome.map_err(|stop| stop.blame(Name::MAX))
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), Stop> {
        let allowed = self.allowed_times(repeat);
        if allowed.is_empty() {
            let message = format!("the count evaluates to {allowed}, which is empty; correct it");
            return Err(Stop::dead_end(repeat.location, &[Name::MAX], message));
        }
        let times = match self.wanted_tests.or(self.shaped_tests(repeat)) {
            Some(wanted) if repeat.is_tests => i128::from(wanted).clamp(allowed.low, allowed.high),
            _ => self.draw_length(allowed),
        };
        let start = self.text.len();
        let outer_index = self.values[INDEX];
        let outer_place = self.place;
        let size = self.size;
        let copies = self.copies;
        let reserved = self.reserved.clone();
        // Many small tests are as hard a case as a few large ones.
        if repeat.is_tests
            && self.wanted_tests.is_none()
            && (3 * SMALL..LARGEST_SIZE).contains(&size)
            && repeat.body.iter().any(|step| matches!(step, Step::Sum(_)))
            && self.random.u8(..4) == 0
        {
            self.size = SMALL;
        }
        let rounds = self.rounds(repeat, allowed.low.max(1), times);
        self.values[INDEX] = outer_index;
        self.place = outer_place;
        self.size = size;
        self.copies = copies;
        self.reserved = reserved;
        let done = rounds?;
        match &repeat.count {
            Count::Announced(_) => self.text.insert_str(start, &format!("{done}\n")),
            Count::Until(closing_line) => self.text.extend([closing_line, "\n"]),
            Count::Times(_) | Count::UntilEnd => {}
        }
        if repeat.is_tests {
            self.tests = Some(done as u64);
        }
        Ok(())
    }

    fn allowed_times(&self, repeat: &Repeat) -> Interval {
        match &repeat.count {
            Count::Times(times) => {
                let times = times.value(&self.values);
                Interval::new(times, times)
            }
            Count::Announced(bounds) => bounds.value(&self.values),
            Count::Until(_) if !repeat.is_tests => Interval::new(0, MAX_UNCOUNTED),
            Count::Until(_) | Count::UntilEnd => Interval::new(1, MAX_UNCOUNTED),
        }
    }

    /// Writes the body up to `wanted` times, and returns how often. After `required` times, it
    /// stops early at the limit of a sum, or when the input is long enough.
    fn rounds(&mut self, repeat: &Repeat, required: i128, wanted: i128) -> Result<i128, Stop> {
        let start = self.text.len();
        let outer_copies = self.copies;
        let outer_reserved = self.reserved.clone();
        let least = self.least_for_a_round(&repeat.body, repeat.first_name);
        // A sum, or a length that depends on `index`, can make the later rounds much shorter.
        let are_alike = sums_in(&repeat.body).is_empty() && !self.format.has_length_by_index();
        self.draw_columns(repeat.fields(), wanted)?;
        let mut seen = HashSet::new();
        let mut done = 0;
        while done < wanted && (done < required || self.text.len() < ENOUGH_BYTES) {
            let later = (required - done - 1).max(0);
            for (id, least) in least.iter().enumerate() {
                self.reserved[id] = outer_reserved[id].saturating_add(later.saturating_mul(*least));
            }
            let alike = if are_alike { later } else { 0 };
            self.copies = outer_copies * (alike + 1) as f64;
            self.values[INDEX] = done + 1;
            if !repeat.is_tests {
                self.move_to(done, wanted);
            }
            match self.round(repeat, done >= required, &mut seen) {
                Err(Stop::SumExceeded(_)) if done >= required => break,
                outcome => outcome?,
            }
            done += 1;
            self.copies = outer_copies;
            self.check_rest(repeat.location, start, done, alike)?;
        }
        Ok(done)
    }

    /// Writes the body once, so that it does not start with the block's closing line. A `distinct`
    /// round is also not among the `seen` ones.
    fn round(
        &mut self,
        repeat: &Repeat,
        is_optional: bool,
        seen: &mut HashSet<String>,
    ) -> Result<(), Stop> {
        let start = self.checkpoint();
        let mut message = "";
        for tries in 1..=MAX_TRIES {
            if repeat.is_tests && tries == 1 {
                self.styles.clear();
            }
            self.steps_with_retries(&repeat.body, repeat.first_name, is_optional)?;
            let written = &self.text[start.text_length..];
            if written.is_empty() {
                return self.count_empty_round(repeat);
            }
            if starts_with_closing_line(written, &repeat.count) {
                message = "the block keeps starting with its closing line; change one of them";
                self.restore(&start);
            } else if repeat.is_distinct && !seen.insert(written.to_owned()) {
                message = "too few `distinct` rounds were found; widen the ranges, or lower the \
                           count";
                // Most tries repeat a round when nearly all the possible ones are needed.
                self.go_back(&start);
            } else {
                return Ok(());
            }
            for field in repeat.fields() {
                self.styles.insert(field.location, Style::Uniform);
            }
            self.size = (self.size + u32::from(tries % 10 == 0)).min(LARGEST_SIZE);
            self.check_room(repeat.location, 0.0)?;
            if self.has_wasted_too_much() {
                break;
            }
        }
        self.waste(4 * MAX_TRIES as usize);
        Err(Stop::dead_end(repeat.location, &[Name::MAX], message))
    }

    /// The limit on an input's length does not end a block that writes nothing.
    fn count_empty_round(&mut self, repeat: &Repeat) -> Result<(), Stop> {
        self.waste(0);
        if self.has_wasted_too_much() {
            let message = "this block repeats very often without a line; lower its count";
            return Err(Stop::dead_end(repeat.location, &[], message));
        }
        Ok(())
    }

    fn edges(&mut self, edges: &Edges) -> Result<(), Stop> {
        let vertices = edges.vertices.value(&self.values).max(0);
        let count = edges.count.value(&self.values);
        if !self.possible_edge_counts(edges).contains(count) {
            return Err(self.impossible_graph(edges, count.to_string()));
        }
        // Most vertices have as many digits as a fifth of the last one, or more.
        let digits = (vertices / 5).to_string().len();
        let line_length = 2 * digits + 2 * edges.fields.len() + 2;
        self.check_room(edges.location, count as f64 * line_length as f64)?;
        self.draw_columns(edges.fields.iter(), count)?;
        let vertices = usize::try_from(vertices).unwrap_or(usize::MAX);
        let spine = self.shaped_spine();
        let graph = random_edges(
            &mut self.random,
            vertices,
            count as usize,
            edges.is_connected,
            spine,
        );
        self.summary.add_other_value();
        let start = self.text.len();
        let outer_index = self.values[INDEX];
        let outer_place = self.place;
        for (edge, index) in graph.into_iter().zip(1..) {
            let edge = if edges.is_sorted { edge.sorted() } else { edge };
            self.values[INDEX] = index;
            self.move_to(index - 1, count);
            for word in edge.words(edges.first_vertex) {
                self.push(&word);
            }
            self.line(&edges.fields, &[])?;
            self.check_rest(edges.location, start, index, count - index)?;
        }
        self.values[INDEX] = outer_index;
        self.place = outer_place;
        Ok(())
    }
}

/// Whether a reader would mistake the first line of `block` for the end of an `until` block.
fn starts_with_closing_line(block: &str, count: &Count) -> bool {
    let Count::Until(closing_line) = count else {
        return false;
    };
    let first = block.lines().find(|line| !line.is_empty());
    let tokens = first.unwrap_or_default().split_whitespace();
    tokens.eq(closing_line.split_whitespace())
}
