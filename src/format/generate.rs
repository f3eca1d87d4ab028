//! Random inputs that fit a format, and lean towards the corners where bugs are.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::expression::{Expression, INDEX, Name};
use super::graphs::{random_edges, sorted};
use super::syntax::{
    Count, Edges, Field, Format, Kind, Mistake, Place, Repeat, Step, filled, number_text,
};

/// The size that stands for the problem's limits.
pub const LARGEST_SIZE: u32 = 100;
/// Up to this size, values are as small as lengths.
const SMALL: u32 = 10;
/// No input is longer.
const MOST_BYTES: usize = 64 << 20;
/// No more tests are added to an input of this length.
const ENOUGH_BYTES: usize = 8 << 20;
/// How often a block comes at most, if nothing bounds it.
const MOST_UNCOUNTED: i128 = 100;
const TRIES: u32 = 300;

/// One input.
pub struct Generated {
    pub text: String,
    /// It is 1 if the format has no `tests`.
    pub tests: u64,
}

/// How one field's values are drawn, throughout a test.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Small,
    Uniform,
    Bounds,
    Large,
    Equal,
    Rising,
    Falling,
}

enum Stop {
    /// The values drawn so far leave no way on. Others may.
    DeadEnd(Mistake),
    /// A total has passed its bound.
    Full(Mistake),
    TooLong(Place),
}

impl Format {
    /// The input for `seed` and `size`. With `tests`, it has that many, as far as the format allows.
    pub fn generate(&self, seed: u64, size: u32, tests: Option<u64>) -> Result<Generated, Mistake> {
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
        match generator.retrying(&self.steps, |_| false) {
            Ok(_) => Ok(Generated {
                text: generator.text,
                tests: generator.tests,
            }),
            Err(Stop::DeadEnd(mistake) | Stop::Full(mistake)) => Err(mistake),
            Err(Stop::TooLong(place)) => Err(Mistake(
                place,
                format!(
                    "at size {size} the input would be over {} MiB; lower this bound, \
                     or add one such as `sum n * m <= 1e6`",
                    MOST_BYTES >> 20
                ),
            )),
        }
    }
}

struct Generator<'a> {
    format: &'a Format,
    random: Rng,
    size: u32,
    wanted_tests: Option<u64>,
    text: String,
    tests: u64,
    values: Vec<i128>,
    totals: HashMap<Place, i128>,
    /// Each field's style, and its first value.
    styles: HashMap<Place, (Style, Option<i128>)>,
}

fn dead_end<T>(place: Place, message: String) -> Result<T, Stop> {
    Err(Stop::DeadEnd(Mistake(place, message)))
}

fn empty_range<T>(place: Place, low: i128, high: i128) -> Result<T, Stop> {
    dead_end(
        place,
        format!("the range comes to {low}..{high}, which is empty; correct its bounds"),
    )
}

impl Generator<'_> {
    /// Writes `steps`, again if that comes to a dead end. Returns `false`, having written nothing, if
    /// `may_omit` says so of a `Stop`.
    fn retrying(&mut self, steps: &[Step], may_omit: impl Fn(&Stop) -> bool) -> Result<bool, Stop> {
        let (length, totals, size, index) = (
            self.text.len(),
            self.totals.clone(),
            self.size,
            self.values[INDEX],
        );
        let mut outcome = Ok(true);
        for tries in 1..=TRIES {
            let Err(stop) = self.steps(steps) else {
                outcome = Ok(true);
                break;
            };
            self.text.truncate(length);
            (self.totals, self.values[INDEX]) = (totals.clone(), index);
            self.size = match stop {
                Stop::Full(_) => (self.size - 1).max(1),
                _ if tries % 10 == 0 && size <= SMALL => self.size + 1,
                _ if size > SMALL => (self.size - 1).max(SMALL),
                _ => self.size,
            };
            outcome = if may_omit(&stop) {
                Ok(false)
            } else {
                Err(stop)
            };
            if matches!(outcome, Ok(_) | Err(Stop::TooLong(_))) {
                break;
            }
        }
        self.size = size;
        outcome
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
                Step::Sum { place, term, most } => {
                    let total = self.totals.entry(*place).or_default();
                    *total += term.value(&self.values);
                    if *total > most.value(&self.values) {
                        return Err(Stop::Full(Mistake(
                            *place,
                            "even the smallest input passes this bound; raise it".to_owned(),
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    /// A length in the range. It grows by ones at first, and then by a constant factor.
    fn length(&mut self, low: i128, high: i128) -> i128 {
        let span = (high - low) as f64;
        let reach = match self.size {
            LARGEST_SIZE => return high,
            size @ ..=SMALL => f64::from(size - 1),
            size => {
                10.0 * (span / 10.0)
                    .max(1.0)
                    .powf(f64::from(size - SMALL) / f64::from(LARGEST_SIZE - SMALL))
            }
        };
        let reach = (reach as i128).min(high - low);
        let least = if self.size > 3 * SMALL && reach > 10 {
            reach - reach / 4
        } else {
            0
        };
        low + if self.random.u8(..3) == 0 {
            reach
        } else {
            self.random.i128(least..=reach)
        }
    }

    fn bounded(&self, place: Place, count: i128) -> Result<usize, Stop> {
        if count > ((MOST_BYTES - self.text.len().min(MOST_BYTES)) / 2) as i128 {
            Err(Stop::TooLong(place))
        } else {
            Ok(count.max(0) as usize)
        }
    }

    fn repeat(
        &mut self,
        Repeat {
            place,
            count,
            body,
            is_tests,
        }: &Repeat,
    ) -> Result<(), Stop> {
        let (low, high) = match count {
            Count::Times(times) => (times.value(&self.values), times.value(&self.values)),
            Count::Announced(bounds) => bounds.ends(&self.values),
            _ => (
                i128::from(*is_tests || matches!(count, Count::UntilEnd)),
                MOST_UNCOUNTED,
            ),
        };
        if low > high {
            return empty_range(*place, low, high);
        }
        let (start, outer, size) = (self.text.len(), self.values[INDEX], self.size);
        let times = match self.wanted_tests.filter(|_| *is_tests) {
            Some(wanted) => i128::from(wanted).clamp(low, high),
            None => self.length(low, high),
        };
        // Many small tests are as hard a case as a few large ones.
        if *is_tests
            && (3 * SMALL..LARGEST_SIZE).contains(&size)
            && body.iter().any(|step| matches!(step, Step::Sum { .. }))
            && self.random.u8(..4) == 0
        {
            self.size = SMALL;
        }
        self.bounded(*place, low)?;
        let (mut done, mut clashes) = (0, 0);
        while done < times && (done < low.max(1) || self.text.len() < ENOUGH_BYTES) {
            let (before, totals) = (self.text.len(), self.totals.clone());
            self.values[INDEX] = done + 1;
            if *is_tests {
                self.styles.clear();
            }
            if !self.retrying(body, |stop| {
                done >= low.max(1) && matches!(stop, Stop::Full(_))
            })? {
                break;
            }
            let first = self.text[before..]
                .lines()
                .find(|line| !line.is_empty())
                .unwrap_or_default();
            if matches!(count, Count::Until(last) if first.split_whitespace().eq(last.split_whitespace()))
            {
                self.text.truncate(before);
                (self.totals, clashes) = (totals, clashes + 1);
                self.size = (self.size + u32::from(clashes % 10 == 0)).min(LARGEST_SIZE);
                if clashes > TRIES + 10 * done as u32 {
                    return dead_end(
                        *place,
                        "the block always starts with its closing line; change one of them"
                            .to_owned(),
                    );
                }
            } else {
                done += 1;
            }
        }
        match count {
            Count::Announced(_) => self.text.insert_str(start, &format!("{done}\n")),
            Count::Until(last) => self.text.extend([last, "\n"]),
            _ => {}
        }
        (self.values[INDEX], self.size) = (outer, size);
        self.tests = if *is_tests { done as u64 } else { self.tests };
        Ok(())
    }

    fn edges(&mut self, edges: &Edges) -> Result<(), Stop> {
        let (vertices, count) = (
            edges.vertices.value(&self.values),
            edges.count.value(&self.values),
        );
        let (fewest, most) = edge_counts(edges, vertices);
        if !(fewest..=most).contains(&count) {
            return dead_end(
                edges.place,
                format!(
                    "{vertices} vertices cannot have {count} such edges; bound the count by them"
                ),
            );
        }
        let (vertices, count, outer) = (
            self.bounded(edges.place, vertices)?,
            self.bounded(edges.place, count)?,
            self.values[INDEX],
        );
        for (edge, index) in random_edges(&mut self.random, vertices, count, edges.is_connected)
            .into_iter()
            .zip(1..)
        {
            let (one, other) = if edges.is_sorted { sorted(edge) } else { edge };
            self.values[INDEX] = index;
            self.line(
                vec![one.to_string(), other.to_string()],
                &edges.fields[2..],
                &[],
            )?;
        }
        self.values[INDEX] = outer;
        Ok(())
    }

    /// `later` are the steps from here to the end of the block.
    fn line(
        &mut self,
        mut words: Vec<String>,
        fields: &[Field],
        later: &[Step],
    ) -> Result<(), Stop> {
        for field in fields {
            match &field.length {
                None => words.push(self.value(field, later)?),
                Some(length) => {
                    let (low, high) = length.ends(&self.values);
                    let length = self.length(low, high.max(low));
                    words.extend(self.list(field, self.bounded(field.place, length)?)?);
                }
            }
            if self.text.len() + words.iter().map(String::len).sum::<usize>() > MOST_BYTES {
                return Err(Stop::TooLong(field.place));
            }
        }
        self.text.extend([words.join(" ").trim(), "\n"]);
        Ok(())
    }

    fn list(&mut self, field: &Field, length: usize) -> Result<Vec<String>, Stop> {
        let (outer, mut list, mut seen, mut misses) =
            (self.values[INDEX], Vec::new(), HashSet::new(), 0);
        let too_few = || {
            dead_end(
                field.place,
                format!(
                    "there are too few values for {length} `distinct` ones; widen the \
                     range, or shorten the list"
                ),
            )
        };
        let (mut is_orderly, mut wide) = (true, None);
        if let Kind::Number { range, decimals } = &field.kind {
            let (low, high) = range.ends(&self.values);
            is_orderly = ![&range.low, &range.high]
                .iter()
                .any(|bound| bound.names().contains(&INDEX));
            if field.is_distinct && is_orderly && length > 0 {
                if high - low + 1 < length as i128 {
                    return too_few();
                }
                let reach = if self.style(field).0 == Style::Small {
                    2 * length as i128
                } else {
                    high - low
                };
                let start = (-reach / 2).max(low).min((high - reach).max(low));
                wide = Some((start, high.min(start + reach), *decimals));
            }
        }
        while list.len() < length {
            self.values[INDEX] = list.len() as i128 + 1;
            let value = match wide {
                Some((low, high, decimals)) => number_text(self.random.i128(low..=high), decimals),
                None => self.value(field, &[])?,
            };
            if !field.is_distinct || seen.insert(value.clone()) {
                list.push(value);
            } else if wide.is_none() {
                misses += 1;
                self.styles.insert(field.place, (Style::Uniform, None));
                if misses > 20 * length {
                    return too_few();
                }
            }
        }
        self.values[INDEX] = outer;
        let style = self.style(field).0;
        if field.is_sorted || (is_orderly && [Style::Rising, Style::Falling].contains(&style)) {
            list.sort_by_cached_key(|text| field.sort_key(text.clone()));
        }
        if !field.is_sorted && is_orderly && style == Style::Falling {
            list.reverse();
        }
        Ok(list)
    }

    fn style(&mut self, field: &Field) -> (Style, Option<i128>) {
        use Style::{Bounds, Equal, Falling, Large, Rising, Small, Uniform};
        let styles: &[Style] = if self.size <= SMALL {
            &[Small, Small, Small, Small, Small, Equal, Rising, Falling]
        } else {
            &[
                Small, Small, Uniform, Uniform, Uniform, Bounds, Large, Equal, Rising, Falling,
            ]
        };
        *self
            .styles
            .entry(field.place)
            .or_insert_with(|| (styles[self.random.usize(..styles.len())], None))
    }

    /// A value in the range, by the field's style.
    fn draw(&mut self, field: &Field, low: i128, high: i128) -> i128 {
        let ((style, first), reach, middle) = (
            self.style(field),
            i128::from(self.size.min(SMALL)),
            0.clamp(low, high),
        );
        let value = match style {
            Style::Equal
                if self.random.u8(..8) > 0
                    && let Some(first) = first =>
            {
                first
            }
            _ if style == Style::Small || self.size <= SMALL => self
                .random
                .i128((middle - reach).max(low)..=(middle + reach).min(high)),
            Style::Bounds => [low, high, low + 1, high - 1, 0][self.random.usize(..5)],
            Style::Large => high - self.random.i128(0..=2),
            _ => self.random.i128(low..=high),
        };
        self.styles
            .insert(field.place, (style, first.or(Some(value))));
        value.clamp(low, high)
    }

    /// The range of a name, narrowed by the graphs and sums in `later` that go by it.
    fn narrowed(
        &self,
        name: Name,
        (mut low, mut high): (i128, i128),
        later: &[Step],
    ) -> (i128, i128) {
        for step in later {
            match step {
                Step::Edges(edges)
                    if edges.count == Expression::Name(name)
                        && edges.vertices.names().iter().all(|&other| other < name) =>
                {
                    let (fewest, most) = edge_counts(edges, edges.vertices.value(&self.values));
                    (low, high) = (low.max(fewest), high.min(most));
                }
                Step::Sum { place, term, most }
                    if *term == Expression::Name(name)
                        && most.names().iter().all(|&other| other < name) =>
                {
                    high = high.min(
                        (most.value(&self.values) - self.totals.get(place).unwrap_or(&0)).max(low),
                    );
                }
                _ => {}
            }
        }
        (low, high)
    }

    fn value(&mut self, field: &Field, later: &[Step]) -> Result<String, Stop> {
        let (text, meaning) = match &field.kind {
            Kind::Number { range, decimals } => {
                let length = field.name.filter(|name| self.format.lengths.contains(name));
                let (low, high) = length.map_or(range.ends(&self.values), |name| {
                    self.narrowed(name, range.ends(&self.values), later)
                });
                if low > high {
                    return empty_range(field.place, low, high);
                }
                let units = match length {
                    Some(_) => self.length(low, high),
                    // Small steps of the last decimal would all be next to zero.
                    None if *decimals > 0 && self.random.bool() => self.random.i128(low..=high),
                    None => self.draw(field, low, high),
                };
                (number_text(units, *decimals), units)
            }
            Kind::Word { parts, .. } => {
                let mut word = String::new();
                for (characters, length) in parts {
                    let (low, high) = length.ends(&self.values);
                    if low > high {
                        return empty_range(field.place, low, high);
                    }
                    let length = self.length(low, high);
                    let length = self.bounded(field.place, length)?;
                    // A few letters, so that they repeat.
                    let is_few = characters.len() > 4
                        && (self.size <= SMALL || self.style(field).0 == Style::Small);
                    let last = if is_few {
                        1 + self.size.min(SMALL) as usize / 4
                    } else {
                        characters.len() - 1
                    };
                    for at in 0..length {
                        let place = if self.style(field).0 == Style::Equal {
                            self.draw(field, 0, last as i128) as usize
                        } else {
                            self.random.usize(..=last)
                        };
                        let is_end = at == 0 || at + 1 == length;
                        word.extend(
                            characters
                                .iter()
                                .cycle()
                                .skip(place)
                                .find(|next| !is_end || !next.is_whitespace()),
                        );
                    }
                }
                let length = word.chars().count() as i128;
                (word, length)
            }
            Kind::OneOf(texts) => (
                filled(&texts[self.random.usize(..texts.len())], &self.values),
                0,
            ),
        };
        field
            .name
            .iter()
            .for_each(|&name| self.values[name] = meaning);
        Ok(text)
    }
}

/// The fewest and the most edges that `vertices` can have.
fn edge_counts(edges: &Edges, vertices: i128) -> (i128, i128) {
    (
        if edges.is_connected {
            (vertices - 1).max(0)
        } else {
            0
        },
        vertices.max(0).saturating_mul(vertices - 1) / 2,
    )
}
