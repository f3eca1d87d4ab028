//! Writes one line of an input: its numbers, words and lists.

use std::collections::HashSet;

use super::shape::Shape;
use super::state::{Cell, Generator, Stop, Style};
use crate::format::expression::{Bounds, Expression, INDEX, Interval, Name, add};
use crate::format::long::{LongRange, compare, nearest_value};
use crate::format::syntax::{Edges, Field, Kind, Step, fill_index, number_text};

/// Sorting takes much memory, so a longer list is sorted only if the format says so.
const LONGEST_TO_REORDER: usize = 2_000_000;

impl Generator<'_> {
    /// Writes `fields`, and ends the line. `later` are the steps from here to the end of the block.
    pub fn line(&mut self, fields: &[Field], later: &[Step]) -> Result<(), Stop> {
        for field in fields {
            if let Some(length) = &field.length {
                self.list(field, length, later)?;
            } else if field.is_column() {
                let cell = &self.columns[&field.location][self.values[INDEX] as usize - 1];
                field.bind(cell.value, &mut self.values);
                self.push(&cell.text.clone());
            } else {
                let value = self.value(field, later)?;
                self.push(&value);
            }
        }
        if self.text.ends_with(' ') {
            self.text.pop();
        }
        self.text.push('\n');
        Ok(())
    }

    /// Writes a value, and a space after it.
    pub fn push(&mut self, value: &str) {
        let value = value.trim();
        if !value.is_empty() {
            self.text.extend([value, " "]);
        }
    }

    fn list(&mut self, field: &Field, length: &Bounds, later: &[Step]) -> Result<(), Stop> {
        let Interval { low, high } = length.value(&self.values);
        let count = self.draw_length(Interval::new(low, high.max(low))).max(0);
        self.check_room(field.location, 2.0 * count as f64)?;
        // Values whose range depends on `index` must stay where they were drawn.
        let may_reorder = !field.kind.names().contains(&INDEX);
        let style = self.style(field);
        let is_ordered = field.is_sorted
            || (may_reorder
                && matches!(style, Style::Rising | Style::Falling)
                && count as usize <= LONGEST_TO_REORDER);
        let start = self.text.len();
        let outer_index = self.values[INDEX];
        let outer_place = self.place;
        let mut seen = HashSet::new();
        let mut ends = Vec::new();
        let mut goal = self.goal_for_sum(field, count, later)?;
        let mut total: i128 = 0;
        for index in 1..=count {
            self.values[INDEX] = index;
            self.move_to(index - 1, count);
            let value = match &mut goal {
                Some(goal) => self.item_towards(field, goal, total, count - index, &mut seen)?,
                None => self.item(field, count, &mut seen)?,
            };
            total = add(total, field.bound_value(&self.values));
            self.push(&value);
            if is_ordered {
                ends.push(self.text.len() - start);
            }
            self.check_rest(field.location, start, index, count - index)?;
        }
        self.values[INDEX] = outer_index;
        self.place = outer_place;
        field.bind(total, &mut self.values);
        if is_ordered {
            let is_reversed = !field.is_sorted && style == Style::Falling;
            self.sort(field, start, &ends, is_reversed);
        }
        Ok(())
    }

    /// Draws `count` values for each of `fields` that is a column.
    pub fn draw_columns<'b>(
        &mut self,
        fields: impl Iterator<Item = &'b Field>,
        count: i128,
    ) -> Result<(), Stop> {
        let outer_place = self.place;
        for field in fields.filter(|field| field.is_column()) {
            self.check_room(field.location, 8.0 * count as f64)?;
            let mut seen = HashSet::new();
            let mut cells = Vec::new();
            let mut bytes = 0;
            for index in 0..count {
                self.move_to(index, count);
                let text = self.item(field, count, &mut seen)?;
                bytes += text.len();
                self.check_room(field.location, bytes as f64)?;
                let value = field.bound_value(&self.values);
                cells.push(Cell { text, value });
            }
            if field.is_sorted {
                cells.sort_by_cached_key(|cell| field.sort_key(cell.text.clone()));
            }
            self.columns.insert(field.location, cells);
        }
        self.place = outer_place;
        Ok(())
    }

    /// Sorts the values that are written from byte `start` on. `ends` count from there.
    fn sort(&mut self, field: &Field, start: usize, ends: &[usize], is_reversed: bool) {
        let written = self.text.split_off(start);
        let starts = [0].iter().chain(ends);
        let mut values: Vec<&str> = starts
            .zip(ends)
            .map(|(&start, &end)| written[start..end].trim_end())
            .collect();
        values.sort_by_cached_key(|value| field.sort_key(*value));
        if is_reversed {
            values.reverse();
        }
        for value in values {
            self.push(value);
        }
    }

    /// One of the `count` values of a list or a column. A `distinct` one is not among the `seen`.
    fn item(
        &mut self,
        field: &Field,
        count: i128,
        seen: &mut HashSet<String>,
    ) -> Result<String, Stop> {
        if !field.is_distinct {
            return self.value(field, &[]);
        }
        // The last value of a permutation takes `count` tries on average.
        for tries in 0..50 * (seen.len() + 1) {
            let value = match &field.kind {
                Kind::Number { range, decimals } => {
                    let range = self.range_of_distinct(field, range, count)?;
                    let units = match self.shaped_number(field, range) {
                        Some(units) if tries == 0 => units,
                        _ => self.random.i128(range.low..=range.high),
                    };
                    field.bind(units, &mut self.values);
                    self.note(field, units);
                    number_text(units, *decimals)
                }
                _ => self.value(field, &[])?,
            };
            if !seen.contains(&value) {
                seen.insert(value.clone());
                return Ok(value);
            }
            if !matches!(field.kind, Kind::Number { .. }) {
                self.styles.insert(field.location, Style::Uniform);
                self.waste(value.len());
            }
            self.check_room(field.location, 0.0)?;
            if self.has_wasted_too_much() {
                break;
            }
        }
        Err(too_few_values(field, count))
    }

    /// The whole range, or a part near zero if the style is small.
    fn range_of_distinct(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        count: i128,
    ) -> Result<Interval, Stop> {
        let Interval { low, high } = self.non_empty(field, bounds)?;
        if high - low + 1 < count && !bounds.names().contains(&INDEX) {
            return Err(too_few_values(field, count));
        }
        let width = match self.style(field) {
            Style::Small => 2 * count,
            Style::Medium => 10 * count,
            _ => high - low,
        };
        let start = (-width / 2).clamp(low, (high - width).max(low));
        Ok(Interval::new(start, high.min(start + width)))
    }

    pub fn non_empty(&self, field: &Field, bounds: &Bounds) -> Result<Interval, Stop> {
        let range = bounds.value(&self.values);
        if range.is_empty() {
            let message =
                format!("the range evaluates to {range}, which is empty; correct its bounds");
            return Err(Stop::dead_end(field.location, &bounds.names(), message));
        }
        Ok(range)
    }

    fn value(&mut self, field: &Field, later: &[Step]) -> Result<String, Stop> {
        match &field.kind {
            Kind::Number { range, decimals } => {
                let units = self.number(field, range, *decimals, later)?;
                field.bind(units, &mut self.values);
                self.note(field, units);
                Ok(number_text(units, *decimals))
            }
            Kind::Long(range) => self.long(field, range),
            Kind::Word { parts, .. } => self.word(field, parts, later),
            Kind::OneOf(texts) => {
                if texts.len() > 1 {
                    self.summary.add_other_value();
                }
                let text = &texts[self.random.usize(..texts.len())];
                Ok(fill_index(text, &self.values))
            }
        }
    }

    fn number(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        decimals: u32,
        later: &[Step],
    ) -> Result<i128, Stop> {
        let mut range = self.non_empty(field, bounds)?;
        if let Some(name) = field.name {
            range = self.within_graphs(name, range, later)?;
            range = self.within_sums(name, range, later)?;
            if let Some(demands) = self.demands(name, later) {
                let draw = |this: &mut Self, range| this.draw_number(field, range, decimals);
                return Ok(self.draw_to_meet(demands, range, draw));
            }
        }
        Ok(self.draw_number(field, range, decimals))
    }

    /// The number of its digits grows with the size, as a length does.
    fn long(&mut self, field: &Field, range: &LongRange) -> Result<String, Stop> {
        let low = range.low(&self.values, &self.longs);
        let may_be_negative = low.as_ref().is_none_or(|low| low.starts_with('-'));
        let fewest = match &low {
            Some(low) if !may_be_negative => low.len().min(range.digits()),
            _ => 1,
        };
        let length = self.draw_length(Interval::new(fewest as i128, range.digits() as i128));
        self.check_room(field.location, length as f64)?;
        self.note(field, length);
        let is_largest = self.style(field) == Style::Large || self.shape() == Some(Shape::Highest);
        let mut text = String::new();
        for at in 0..length {
            let least = if at == 0 && length > 1 { '1' } else { '0' };
            text.push(self.random.char(if is_largest { '9' } else { least }..='9'));
        }
        if may_be_negative && text != "0" && self.random.bool() {
            text.insert(0, '-');
        }
        if let Some(low) = low
            && compare(&text, &low).is_lt()
        {
            text = low;
        }
        field.bind(nearest_value(&text).unwrap_or(0), &mut self.values);
        if let Some(name) = field.name {
            self.longs.insert(name, text.clone());
        }
        Ok(text)
    }

    /// The part of `range` that suits the graphs in `later` whose edges `name` counts.
    fn within_graphs(
        &self,
        name: Name,
        mut range: Interval,
        later: &[Step],
    ) -> Result<Interval, Stop> {
        for step in later {
            let Step::Edges(edges) = step else {
                continue;
            };
            if edges.count == Expression::Name(name)
                && edges.vertices.names().iter().all(|&other| other < name)
            {
                let wanted = range;
                range = range.intersect(self.possible_edge_counts(edges));
                if range.is_empty() {
                    return Err(self.impossible_graph(edges, wanted.to_string()));
                }
            }
            range = self.shaped_graph_size(name, range, edges);
        }
        Ok(range)
    }

    /// How many edges a graph with its present number of vertices can have.
    pub fn possible_edge_counts(&self, edges: &Edges) -> Interval {
        let vertices = edges.vertices.value(&self.values);
        let fewest = if edges.is_connected { vertices - 1 } else { 0 };
        let most = vertices.max(0).saturating_mul(vertices - 1) / 2;
        Interval::new(fewest.max(0), most)
    }

    /// For a graph that cannot have `count` edges.
    pub fn impossible_graph(&self, edges: &Edges, count: String) -> Stop {
        let message = format!(
            "{} vertices cannot have {count} such edges; limit the number of edges by the number \
             of vertices",
            edges.vertices.value(&self.values)
        );
        let names = [edges.vertices.names(), edges.count.names()].concat();
        Stop::dead_end(edges.location, &names, message)
    }
}

fn too_few_values(field: &Field, count: i128) -> Stop {
    let message = format!(
        "there are too few values for {count} `distinct` ones; widen the range, or shorten the list"
    );
    Stop::dead_end(field.location, &[Name::MAX], message)
}
