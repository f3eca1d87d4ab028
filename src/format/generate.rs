//! Generates random inputs that fit a format. It favours edge cases, since those find bugs.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::expression::{Bounds, Expression, INDEX, Interval, Name};
use super::graphs::random_edges;
use super::syntax::{
    Count, Edges, Field, Format, Kind, Location, Repeat, Step, Sum, SyntaxError, WordPart,
    fill_index, number_text,
};

/// The size that stands for the problem's limits.
pub const LARGEST_SIZE: u32 = 100;
/// Up to this size, values are as small as lengths.
const SMALL: u32 = 10;
/// No input is longer.
const MAX_BYTES: usize = 64 << 20;
/// No more tests are added to an input of this length.
const ENOUGH_BYTES: usize = 8 << 20;
/// How often an `until` block is repeated at most.
const MAX_UNCOUNTED: i128 = 100;
const MAX_TRIES: u32 = 300;

/// One input.
pub struct Generated {
    pub text: String,
    /// It is 1 if the format has no `tests`.
    pub tests: u64,
}

impl Format {
    /// The input for `seed` and `size`. It has so many `tests`, if the format allows that.
    pub fn generate(
        &self,
        seed: u64,
        size: u32,
        tests: Option<u64>,
    ) -> Result<Generated, SyntaxError> {
        let mut generator = Generator {
            format: self,
            random: Rng::with_seed(seed),
            size,
            wanted_tests: tests,
            text: String::new(),
            tests: 1,
            values: vec![1; self.name_count],
            totals: HashMap::new(),
            styles: HashMap::new(),
        };
        match generator.steps_with_retries(&self.steps, false) {
            Ok(()) => Ok(Generated {
                text: generator.text,
                tests: generator.tests,
            }),
            Err(Stop::DeadEnd(error)) => Err(error),
            Err(Stop::SumExceeded(location)) => {
                let message = "even the smallest input exceeds this bound; raise it";
                Err(SyntaxError::new(location, message))
            }
            Err(Stop::TooLong(location)) => {
                let message = format!(
                    "at size {size} the input would be over {} MiB; lower this bound, \
                     or add one such as `sum n * m <= 1e6`",
                    MAX_BYTES >> 20
                );
                Err(SyntaxError::new(location, message))
            }
        }
    }
}

/// How one field's values are drawn, throughout a test.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Small,
    Uniform,
    Extremes,
    Large,
    /// Most values repeat the first.
    Equal {
        first: Option<i128>,
    },
    Rising,
    Falling,
}

/// Why some steps could not be written.
enum Stop {
    /// The values drawn so far make the rest impossible. Other values may work.
    DeadEnd(SyntaxError),
    SumExceeded(Location),
    TooLong(Location),
}

fn dead_end<T>(location: Location, message: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::DeadEnd(SyntaxError::new(location, message)))
}

fn non_empty(location: Location, range: Interval) -> Result<Interval, Stop> {
    if range.is_empty() {
        let message = format!("the range evaluates to {range}, which is empty; correct its bounds");
        return dead_end(location, message);
    }
    Ok(range)
}

fn too_few_values<T>(field: &Field, length: usize) -> Result<T, Stop> {
    let message = format!(
        "there are too few values for {length} `distinct` ones; widen the range, or shorten \
         the list"
    );
    dead_end(field.location, message)
}

struct Generator<'a> {
    format: &'a Format,
    random: Rng,
    size: u32,
    wanted_tests: Option<u64>,
    text: String,
    tests: u64,
    values: Vec<i128>,
    /// The total so far of each `sum`.
    totals: HashMap<Location, i128>,
    styles: HashMap<Location, Style>,
}

/// A state of the generator to go back to.
struct Checkpoint {
    text_length: usize,
    totals: HashMap<Location, i128>,
    index: i128,
}

impl Generator<'_> {
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            text_length: self.text.len(),
            totals: self.totals.clone(),
            index: self.values[INDEX],
        }
    }

    fn restore(&mut self, checkpoint: &Checkpoint) {
        self.text.truncate(checkpoint.text_length);
        self.totals.clone_from(&checkpoint.totals);
        self.values[INDEX] = checkpoint.index;
    }

    /// Writes `steps`, or nothing. A failed try is repeated, at a size that is likelier to work.
    /// Steps that are optional are not tried again once they exceed a sum.
    fn steps_with_retries(&mut self, steps: &[Step], are_optional: bool) -> Result<(), Stop> {
        let start = self.checkpoint();
        let size = self.size;
        let mut tries = 0;
        while let Err(stop) = self.steps(steps) {
            self.restore(&start);
            tries += 1;
            let is_hopeless = match stop {
                Stop::DeadEnd(_) => false,
                Stop::SumExceeded(_) => are_optional,
                Stop::TooLong(_) => true,
            };
            if is_hopeless || tries == MAX_TRIES {
                self.size = size;
                return Err(stop);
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
                Step::Line(fields) => self.line(Vec::new(), fields, &steps[at..])?,
                Step::Repeat(repeat) => self.repeat(repeat)?,
                Step::Edges(edges) => self.edges(edges)?,
                Step::Either(alternatives) => {
                    let chosen = self.random.usize(..alternatives.len());
                    self.steps(&alternatives[chosen])?;
                }
                Step::Sum(sum) => self.add_to_sum(sum)?,
            }
        }
        Ok(())
    }

    fn add_to_sum(&mut self, sum: &Sum) -> Result<(), Stop> {
        let total = self.totals.entry(sum.location).or_default();
        *total += sum.term.value(&self.values);
        if *total > sum.limit.value(&self.values) {
            return Err(Stop::SumExceeded(sum.location));
        }
        Ok(())
    }

    /// A length in `range`. With the size, it grows by ones at first, and then exponentially.
    fn draw_length(&mut self, range: Interval) -> i128 {
        let width = range.high - range.low;
        let most = match self.size {
            LARGEST_SIZE => return range.high,
            size @ ..=SMALL => f64::from(size - 1),
            size => {
                let exponent = f64::from(size - SMALL) / f64::from(LARGEST_SIZE - SMALL);
                10.0 * (width as f64 / 10.0).max(1.0).powf(exponent)
            }
        };
        let most = (most as i128).min(width);
        if self.random.u8(..3) == 0 {
            return range.low + most;
        }
        let is_large = self.size > 3 * SMALL && most > 10;
        let least = if is_large { most - most / 4 } else { 0 };
        range.low + self.random.i128(least..=most)
    }

    /// `count`, if the input has room for that many more values.
    fn check_room(&self, location: Location, count: i128) -> Result<usize, Stop> {
        let room = MAX_BYTES.saturating_sub(self.text.len()) / 2;
        if count > room as i128 {
            return Err(Stop::TooLong(location));
        }
        Ok(count.max(0) as usize)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), Stop> {
        let allowed = non_empty(repeat.location, self.allowed_times(repeat))?;
        let times = match self.wanted_tests {
            Some(wanted) if repeat.is_tests => i128::from(wanted).clamp(allowed.low, allowed.high),
            _ => self.draw_length(allowed),
        };
        let start = self.text.len();
        let outer_index = self.values[INDEX];
        let size = self.size;
        // Many small tests are as hard a case as a few large ones.
        if repeat.is_tests
            && (3 * SMALL..LARGEST_SIZE).contains(&size)
            && repeat.body.iter().any(|step| matches!(step, Step::Sum(_)))
            && self.random.u8(..4) == 0
        {
            self.size = SMALL;
        }
        self.check_room(repeat.location, allowed.low)?;
        let done = self.blocks(repeat, allowed.low.max(1), times)?;
        match &repeat.count {
            Count::Announced(_) => self.text.insert_str(start, &format!("{done}\n")),
            Count::Until(closing_line) => self.text.extend([closing_line, "\n"]),
            Count::Times(_) | Count::UntilEnd => {}
        }
        self.values[INDEX] = outer_index;
        self.size = size;
        if repeat.is_tests {
            self.tests = done as u64;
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
    fn blocks(&mut self, repeat: &Repeat, required: i128, wanted: i128) -> Result<i128, Stop> {
        let mut done = 0;
        let mut clashes = 0;
        while done < wanted && (done < required || self.text.len() < ENOUGH_BYTES) {
            self.values[INDEX] = done + 1;
            let start = self.checkpoint();
            if repeat.is_tests {
                self.styles.clear();
            }
            let is_optional = done >= required;
            match self.steps_with_retries(&repeat.body, is_optional) {
                Err(Stop::SumExceeded(_)) if is_optional => break,
                outcome => outcome?,
            }
            if !starts_with_closing_line(&self.text[start.text_length..], &repeat.count) {
                done += 1;
                continue;
            }
            self.restore(&start);
            clashes += 1;
            self.size = (self.size + u32::from(clashes % 10 == 0)).min(LARGEST_SIZE);
            if clashes > MAX_TRIES + 10 * done as u32 {
                let message = "the block always starts with its closing line; change one of them";
                return dead_end(repeat.location, message);
            }
        }
        Ok(done)
    }

    fn edges(&mut self, edges: &Edges) -> Result<(), Stop> {
        let vertices = edges.vertices.value(&self.values);
        let count = edges.count.value(&self.values);
        if !self.possible_edge_counts(edges).contains(count) {
            let message = format!(
                "{vertices} vertices cannot have {count} such edges; limit the number of edges \
                 by the number of vertices"
            );
            return dead_end(edges.location, message);
        }
        let vertices = self.check_room(edges.location, vertices)?;
        let count = self.check_room(edges.location, count)?;
        let graph = random_edges(&mut self.random, vertices, count, edges.is_connected);
        let outer_index = self.values[INDEX];
        for (edge, index) in graph.into_iter().zip(1..) {
            let edge = if edges.is_sorted { edge.sorted() } else { edge };
            self.values[INDEX] = index;
            self.line(edge.words(), &edges.fields[2..], &[])?;
        }
        self.values[INDEX] = outer_index;
        Ok(())
    }

    fn possible_edge_counts(&self, edges: &Edges) -> Interval {
        let vertices = edges.vertices.value(&self.values);
        let fewest = if edges.is_connected { vertices - 1 } else { 0 };
        let most = vertices.max(0).saturating_mul(vertices - 1) / 2;
        Interval::new(fewest.max(0), most)
    }

    /// Writes `words` and then `fields`. `later` are the steps from here to the end of the block.
    fn line(
        &mut self,
        mut words: Vec<String>,
        fields: &[Field],
        later: &[Step],
    ) -> Result<(), Stop> {
        for field in fields {
            match &field.length {
                None => words.push(self.value(field, later)?),
                Some(length) => words.extend(self.list(field, length)?),
            }
            if self.text.len() + words.iter().map(String::len).sum::<usize>() > MAX_BYTES {
                return Err(Stop::TooLong(field.location));
            }
        }
        self.text.extend([words.join(" ").trim(), "\n"]);
        Ok(())
    }

    fn list(&mut self, field: &Field, length: &Bounds) -> Result<Vec<String>, Stop> {
        let Interval { low, high } = length.value(&self.values);
        let length = self.draw_length(Interval::new(low, high.max(low)));
        let length = self.check_room(field.location, length)?;
        // Values whose range depends on `index` must stay where they were drawn.
        let may_reorder = match &field.kind {
            Kind::Number { range, .. } => !range.names().contains(&INDEX),
            _ => true,
        };
        let mut list = match &field.kind {
            Kind::Number { range, decimals } if field.is_distinct && may_reorder && length > 0 => {
                self.distinct_numbers(field, range.value(&self.values), *decimals, length)?
            }
            _ => self.list_values(field, length)?,
        };
        let style = self.style(field);
        if field.is_sorted || (may_reorder && matches!(style, Style::Rising | Style::Falling)) {
            list.sort_by_cached_key(|text| field.sort_key(text.clone()));
        }
        if !field.is_sorted && may_reorder && style == Style::Falling {
            list.reverse();
        }
        Ok(list)
    }

    /// Draws uniformly: from the whole range, or from a part near zero if the style is small.
    fn distinct_numbers(
        &mut self,
        field: &Field,
        Interval { low, high }: Interval,
        decimals: u32,
        length: usize,
    ) -> Result<Vec<String>, Stop> {
        if high - low + 1 < length as i128 {
            return too_few_values(field, length);
        }
        let width = match self.style(field) {
            Style::Small => 2 * length as i128,
            _ => high - low,
        };
        let start = (-width / 2).clamp(low, (high - width).max(low));
        let mut list = Vec::new();
        let mut seen = HashSet::new();
        while list.len() < length {
            let units = self.random.i128(start..=high.min(start + width));
            if seen.insert(units) {
                list.push(number_text(units, decimals));
            }
        }
        Ok(list)
    }

    fn list_values(&mut self, field: &Field, length: usize) -> Result<Vec<String>, Stop> {
        let outer_index = self.values[INDEX];
        let mut list = Vec::new();
        let mut seen = HashSet::new();
        let mut duplicates = 0;
        while list.len() < length {
            self.values[INDEX] = list.len() as i128 + 1;
            let value = self.value(field, &[])?;
            if !field.is_distinct || seen.insert(value.clone()) {
                list.push(value);
                continue;
            }
            duplicates += 1;
            self.styles.insert(field.location, Style::Uniform);
            if duplicates > 20 * length {
                return too_few_values(field, length);
            }
        }
        self.values[INDEX] = outer_index;
        Ok(list)
    }

    /// A field's style is drawn when it is first needed.
    fn style(&mut self, field: &Field) -> Style {
        use Style::{Extremes, Falling, Large, Rising, Small, Uniform};
        const EQUAL: Style = Style::Equal { first: None };
        let styles: &[Style] = if self.size <= SMALL {
            &[Small, Small, Small, Small, Small, EQUAL, Rising, Falling]
        } else {
            &[
                Small, Small, Uniform, Uniform, Uniform, Extremes, Large, EQUAL, Rising, Falling,
            ]
        };
        let draw = || styles[self.random.usize(..styles.len())];
        *self.styles.entry(field.location).or_insert_with(draw)
    }

    /// A value in the range, in the field's style.
    fn draw_value(&mut self, field: &Field, Interval { low, high }: Interval) -> i128 {
        let style = self.style(field);
        if let Style::Equal { first } = style
            && self.random.u8(..8) > 0
            && let Some(first) = first
        {
            return first.clamp(low, high);
        }
        let value = match style {
            _ if style == Style::Small || self.size <= SMALL => {
                let middle = 0.clamp(low, high);
                let radius = i128::from(self.size.min(SMALL));
                let near_zero = (middle - radius).max(low)..=(middle + radius).min(high);
                self.random.i128(near_zero)
            }
            Style::Extremes => [low, high, low + 1, high - 1, 0][self.random.usize(..5)],
            Style::Large => high - self.random.i128(0..=2),
            _ => self.random.i128(low..=high),
        };
        if let Style::Equal { first: None } = style {
            let first = Some(value);
            self.styles.insert(field.location, Style::Equal { first });
        }
        value.clamp(low, high)
    }

    fn value(&mut self, field: &Field, later: &[Step]) -> Result<String, Stop> {
        match &field.kind {
            Kind::Number { range, decimals } => {
                let units = self.number(field, range.value(&self.values), *decimals, later)?;
                field.bind(units, &mut self.values);
                Ok(number_text(units, *decimals))
            }
            Kind::Word { parts, .. } => {
                let mut word = String::new();
                for part in parts {
                    self.extend_word(&mut word, field, part)?;
                }
                field.bind(word.chars().count() as i128, &mut self.values);
                Ok(word)
            }
            Kind::OneOf(texts) => {
                let text = &texts[self.random.usize(..texts.len())];
                Ok(fill_index(text, &self.values))
            }
        }
    }

    fn number(
        &mut self,
        field: &Field,
        range: Interval,
        decimals: u32,
        later: &[Step],
    ) -> Result<i128, Stop> {
        if let Some(name) = self.format.length_name(field) {
            let range = non_empty(field.location, self.narrow(name, range, later))?;
            return Ok(self.draw_length(range));
        }
        let range = non_empty(field.location, range)?;
        // A small value is a few units of the last decimal, so all of them would be close to zero.
        if decimals > 0 && self.random.bool() {
            return Ok(self.random.i128(range.low..=range.high));
        }
        Ok(self.draw_value(field, range))
    }

    /// The `range` of `name`, narrowed by the graphs and sums in `later` that use it.
    fn narrow(&self, name: Name, mut range: Interval, later: &[Step]) -> Interval {
        let is_known = |bound: &Expression| bound.names().iter().all(|&other| other < name);
        let this = Expression::Name(name);
        for step in later {
            match step {
                Step::Edges(edges) if edges.count == this && is_known(&edges.vertices) => {
                    range = range.intersect(self.possible_edge_counts(edges));
                }
                Step::Sum(sum) if sum.term == this && is_known(&sum.limit) => {
                    let total = self.totals.get(&sum.location).unwrap_or(&0);
                    let remaining = sum.limit.value(&self.values) - total;
                    range.high = range.high.min(remaining.max(range.low));
                }
                _ => {}
            }
        }
        range
    }

    fn extend_word(
        &mut self,
        word: &mut String,
        field: &Field,
        part: &WordPart,
    ) -> Result<(), Stop> {
        let allowed = non_empty(field.location, part.length.value(&self.values))?;
        let length = self.draw_length(allowed);
        let length = self.check_room(field.location, length)?;
        let mut last = part.characters.len() - 1;
        if last >= 4 && (self.size <= SMALL || self.style(field) == Style::Small) {
            // Use only a few letters, so that they repeat.
            last = 1 + self.size.min(SMALL) as usize / 4;
        }
        for at in 0..length {
            let chosen = if let Style::Equal { .. } = self.style(field) {
                self.draw_value(field, Interval::new(0, last as i128)) as usize
            } else {
                self.random.usize(..=last)
            };
            let may_be_space = at > 0 && at + 1 < length;
            let mut candidates = part.characters.iter().cycle().skip(chosen);
            word.extend(candidates.find(|next| may_be_space || !next.is_whitespace()));
        }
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
