//! Reads an input by its format: to check it, to split it into its tests, or to shrink it.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

use super::expression::{Bounds, INDEX, add};
use super::graphs::{Edge, first_invalid, is_connected};
use super::long::{LongRange, LongValues, nearest_value};
use super::syntax::{
    Count, Edges, Field, Format, Kind, Location, Repeat, Step, Sum, SyntaxError, WordPart,
    fill_index, number_text, number_units, split_word,
};

/// So many more rounds than an input has bytes may read nothing.
const MAX_EMPTY_ROUNDS: usize = 500_000;

/// Where an input does not fit a format, and why.
#[derive(Debug)]
pub struct InputMismatch {
    input_line: usize,
    location: Location,
    message: String,
}

impl fmt::Display for InputMismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "at its line {}, {} (the format's {})",
            self.input_line, self.message, self.location
        )
    }
}

impl InputMismatch {
    /// The error for a format that has generated this input itself.
    pub(super) fn into_ambiguity(self) -> SyntaxError {
        let message = format!(
            "the format is ambiguous, since it misreads its own input here: {}; give each list \
             its length, and each block a count or a closing line",
            self.message
        );
        SyntaxError::new(self.location, message)
    }
}

type Read<T> = Result<T, InputMismatch>;

/// How much of a format an input must fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Legal,
    /// Only its lines and lengths, whatever the values are.
    Layout,
}

/// What one step read.
pub(super) enum Node<'a> {
    /// Each field's values.
    Line(Vec<Vec<&'a str>>),
    Blocks(Vec<Vec<Node<'a>>>),
    Chosen {
        alternative: usize,
        nodes: Vec<Node<'a>>,
    },
    Nothing,
}

/// An input, split into its tests.
#[derive(Default)]
pub struct Split<'a> {
    input: &'a str,
    /// The bytes of the line that counts the tests, if there is one.
    count_line: Option<Range<usize>>,
    pub tests: Vec<TestSpan>,
}

/// Where one test is in an input.
#[derive(Debug)]
pub struct TestSpan {
    /// They include any blank lines before it.
    pub bytes: Range<usize>,
    pub first_line: usize,
    pub last_line: usize,
}

impl Split<'_> {
    /// The input with only the tests in `kept`, which must not be empty.
    pub fn with_only(&self, kept: Range<usize>) -> String {
        let all = self.bytes_of(0..self.tests.len());
        let head = match &self.count_line {
            Some(line) => format!("{}{}\n", &self.input[..line.start], kept.len()),
            None => self.input[..all.start].to_owned(),
        };
        head + &self.input[self.bytes_of(kept)] + &self.input[all.end..]
    }

    /// The lines of the test at `index`.
    pub fn text_of(&self, index: usize) -> &str {
        &self.input[self.tests[index].bytes.clone()]
    }

    fn bytes_of(&self, tests: Range<usize>) -> Range<usize> {
        self.tests[tests.start].bytes.start..self.tests[tests.end - 1].bytes.end
    }
}

impl Format {
    /// The input's tests, if it fits. There are none unless the format has `tests`.
    pub fn read<'a>(&self, input: &'a str, strictness: Strictness) -> Read<Split<'a>> {
        let mut reader = Reader::new(self, input);
        reader.is_strict = strictness == Strictness::Legal;
        reader.read_all(&self.steps)?;
        Ok(reader.split)
    }

    /// All that is in the input, if it has this format's layout.
    pub(super) fn read_nodes<'a>(&self, input: &'a str) -> Read<Vec<Node<'a>>> {
        let mut reader = Reader::new(self, input);
        reader.keeps_blocks = true;
        reader.read_all(&self.steps)
    }
}

/// How many bytes, and how many lines, have been read.
#[derive(Clone, Copy, Default)]
struct Progress {
    bytes: usize,
    lines: usize,
}

#[derive(Default)]
struct Reader<'a> {
    split: Split<'a>,
    read: Progress,
    /// The part of the format that is being read.
    location: Location,
    /// Whether values are checked too.
    is_strict: bool,
    /// Without this, a `Node::Blocks` is left empty, to save memory.
    keeps_blocks: bool,
    values: Vec<i128>,
    longs: LongValues,
    /// The total so far of each `sum`.
    totals: Vec<i128>,
    /// How many rounds of any block have read nothing.
    empty_rounds: usize,
    /// What the earlier rounds of the open blocks had in each `distinct` or `sorted` column.
    columns: HashMap<Location, Column<'a>>,
}

#[derive(Default)]
struct Column<'a> {
    last: Option<&'a str>,
    seen: HashSet<&'a str>,
}

/// Takes the first token off `rest`.
fn next_token<'a>(rest: &mut &'a str) -> &'a str {
    let end = rest.find(|next: char| next.is_ascii_whitespace());
    let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after.trim_ascii_start();
    token
}

/// What follows the tokens of `prefix`, if `line` starts with them.
fn strip_tokens<'a>(mut line: &'a str, prefix: &str) -> Option<&'a str> {
    for token in prefix.split_ascii_whitespace() {
        if next_token(&mut line) != token {
            return None;
        }
    }
    Some(line)
}

impl<'a> Reader<'a> {
    fn new(format: &Format, input: &'a str) -> Self {
        let mut reader = Self::default();
        reader.split.input = input;
        reader.values = vec![1; format.ranges.len()];
        reader.totals = vec![0; format.sum_count];
        reader
    }

    fn read_all(&mut self, steps: &[Step]) -> Read<Vec<Node<'a>>> {
        let nodes = self.steps(steps)?;
        if !self.next_non_blank_line().is_empty() {
            return self.fail("the input has more lines than the format describes");
        }
        Ok(nodes)
    }

    fn fail<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(InputMismatch {
            input_line: self.read.lines.max(1),
            location: self.location,
            message: message.into(),
        })
    }

    fn rest(&self) -> &'a str {
        &self.split.input[self.read.bytes..]
    }

    fn next_line(&mut self) -> &'a str {
        let line = self.rest().split_inclusive('\n').next().unwrap_or_default();
        self.read.bytes += line.len();
        self.read.lines += 1;
        line.trim_ascii()
    }

    /// Empty at the end of the input.
    fn next_non_blank_line(&mut self) -> &'a str {
        loop {
            let is_last = self.rest().is_empty();
            let line = self.next_line();
            if is_last || !line.is_empty() {
                return line;
            }
        }
    }

    /// Consumes the next line, if it is `text`.
    fn take_line(&mut self, text: &str) -> bool {
        let before = self.read;
        let line = if text.trim().is_empty() {
            self.next_line()
        } else {
            self.next_non_blank_line()
        };
        let is_next = strip_tokens(line, text) == Some("");
        if !is_next {
            self.read = before;
        }
        is_next
    }

    fn steps(&mut self, steps: &[Step]) -> Read<Vec<Node<'a>>> {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&mut self, step: &Step) -> Read<Node<'a>> {
        match step {
            Step::Line(fields) => self.line(fields).map(Node::Line),
            Step::Repeat(repeat) => self.repeat(repeat),
            Step::Edges(edges) => self.edges(edges),
            Step::Either(alternatives) => self.either(alternatives),
            Step::Sum(sum) => self.sum(sum),
            Step::Where(location, condition) => {
                self.location = *location;
                if self.is_strict && !condition.holds(&self.values) {
                    return self.fail("the condition after `where` is false");
                }
                Ok(Node::Nothing)
            }
        }
    }

    fn either(&mut self, alternatives: &[Vec<Step>]) -> Read<Node<'a>> {
        let before = self.read;
        let totals = self.totals.clone();
        let index = self.values[INDEX];
        let was_strict = self.is_strict;
        let mut furthest = InputMismatch {
            input_line: 0,
            location: self.location,
            message: "no alternative fits".to_owned(),
        };
        // The first pass is always strict, since only the values may tell alternatives apart.
        let passes: &[bool] = if was_strict { &[true] } else { &[true, false] };
        for &is_strict in passes {
            for (alternative, steps) in alternatives.iter().enumerate() {
                self.read = before;
                self.totals.clone_from(&totals);
                self.values[INDEX] = index;
                self.is_strict = is_strict;
                let outcome = self.steps(steps);
                self.is_strict = was_strict;
                match outcome {
                    Ok(nodes) => return Ok(Node::Chosen { alternative, nodes }),
                    Err(mismatch) if mismatch.input_line > furthest.input_line => {
                        furthest.input_line = mismatch.input_line;
                        furthest.location = mismatch.location;
                    }
                    Err(_) => {}
                }
            }
        }
        Err(furthest)
    }

    fn sum(&mut self, sum: &Sum) -> Read<Node<'a>> {
        self.location = sum.location;
        let limit = sum.limit.value(&self.values);
        let total = &mut self.totals[sum.id];
        *total = total.saturating_add(sum.term.value(&self.values));
        if self.is_strict && *total > limit {
            let message = format!("the sum is {total}, which exceeds {limit}");
            return self.fail(message);
        }
        Ok(Node::Nothing)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Read<Node<'a>> {
        self.location = repeat.location;
        let times = match &repeat.count {
            Count::Times(times) => Some(times.value(&self.values)),
            Count::Announced(bounds) => Some(self.test_count(bounds)?),
            Count::Until(_) | Count::UntilEnd => None,
        };
        let outer_index = self.values[INDEX];
        let mut blocks = Vec::new();
        let mut done = 0;
        let mut seen = HashSet::new();
        self.start_columns(repeat.fields());
        while times.is_none_or(|times| done < times) && !self.take_end(&repeat.count) {
            done += 1;
            self.values[INDEX] = done;
            let start = self.read;
            let nodes = self.steps(&repeat.body)?;
            self.empty_rounds += usize::from(self.read.bytes == start.bytes);
            if self.empty_rounds > self.split.input.len() + MAX_EMPTY_ROUNDS {
                return self.fail("this block repeats without reading any input");
            }
            if self.is_strict && repeat.is_distinct {
                let text = &self.split.input[start.bytes..self.read.bytes];
                if !seen.insert(Vec::from_iter(text.split_ascii_whitespace())) {
                    self.location = repeat.location;
                    return self.fail("this round is the same as an earlier one");
                }
            }
            if self.keeps_blocks {
                blocks.push(nodes);
            }
            if repeat.is_tests {
                self.add_test(start);
            }
        }
        if self.is_strict && repeat.is_tests && times.is_none() && done == 0 {
            return self.fail("there is no test");
        }
        self.values[INDEX] = outer_index;
        Ok(Node::Blocks(blocks))
    }

    fn start_columns<'b>(&mut self, fields: impl Iterator<Item = &'b Field>) {
        for field in fields.filter(|field| field.is_column()) {
            self.columns.remove(&field.location);
        }
    }

    fn check_column(&mut self, field: &Field, text: &'a str) -> Read<()> {
        let column = self.columns.entry(field.location).or_default();
        if field.is_sorted
            && let Some(last) = column.last.replace(text)
            && field.sort_key(last) > field.sort_key(text)
        {
            return self.fail("the column is not sorted");
        }
        if field.is_distinct && !column.seen.insert(text) {
            return self.fail(format!("`{text:.30}` is in the column twice"));
        }
        Ok(())
    }

    /// Whether an `until` block ends here. Its closing line is consumed.
    fn take_end(&mut self, count: &Count) -> bool {
        match count {
            Count::Until(closing_line) => self.take_line(closing_line),
            Count::UntilEnd => self.rest().trim_ascii_start().is_empty(),
            Count::Times(_) | Count::Announced(_) => false,
        }
    }

    fn test_count(&mut self, bounds: &Bounds) -> Read<i128> {
        let start = self.read.bytes;
        let line = self.next_non_blank_line();
        let Ok(count) = line.parse::<u64>() else {
            let message = format!("expected only the number of tests, got `{line:.30}`");
            return self.fail(message);
        };
        let allowed = bounds.value(&self.values);
        if self.is_strict && !allowed.contains(count.into()) {
            return self.fail(format!("{count} is outside {allowed}"));
        }
        self.split.count_line = Some(start..self.read.bytes);
        Ok(count.into())
    }

    /// Records what was read since `start` as a test.
    fn add_test(&mut self, start: Progress) {
        let lines = self.split.input[start.bytes..].split_inclusive('\n');
        let blank_lines = lines.take_while(|line| line.trim_ascii().is_empty());
        let first_line = start.lines + blank_lines.count() + 1;
        self.split.tests.push(TestSpan {
            bytes: start.bytes..self.read.bytes,
            first_line: first_line.min(self.read.lines),
            last_line: self.read.lines,
        });
    }

    fn edges(&mut self, edges: &Edges) -> Read<Node<'a>> {
        let outer_index = self.values[INDEX];
        let mut graph = Vec::new();
        let mut blocks = Vec::new();
        let fields = edges.with_ends();
        self.start_columns(fields.iter());
        for index in 1..=edges.count.value(&self.values) {
            self.values[INDEX] = index;
            let line = self.line(&fields)?;
            if self.is_strict {
                let edge = Edge::parse(line[0][0], line[1][0], edges.first_vertex);
                let edge = edge.unwrap_or(Edge::new(0, 0));
                if edges.is_sorted && edge.from >= edge.to {
                    return self.fail("the smaller end is not first");
                }
                graph.push(edge);
            }
            if self.keeps_blocks {
                blocks.push(vec![Node::Line(line)]);
            }
        }
        self.values[INDEX] = outer_index;
        self.location = edges.location;
        if let Some(at) = first_invalid(&graph) {
            self.read.lines -= graph.len() - at - 1;
            return self.fail("the edge is a self-loop or a duplicate");
        }
        let vertices = edges.vertices.value(&self.values).clamp(0, 1 << 60) as usize;
        if self.is_strict && edges.is_connected && !is_connected(vertices, &graph) {
            return self.fail("the edges do not connect all the vertices");
        }
        Ok(Node::Blocks(blocks))
    }

    /// Each field's values. Blank lines are skipped, unless the fields may all be empty.
    fn line(&mut self, fields: &[Field]) -> Read<Vec<Vec<&'a str>>> {
        let mut rest = "";
        if fields.iter().all(|field| self.is_empty_here(field)) {
            self.take_line("");
        } else {
            rest = self.next_non_blank_line();
        }
        let mut line = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            self.location = field.location;
            let later = &fields[at + 1..];
            let values = match &field.length {
                Some(length) => self.list(field, length, later, &mut rest)?,
                None => vec![self.single(field, later, &mut rest)?],
            };
            if self.is_strict && field.is_column() {
                self.check_column(field, values[0])?;
            }
            line.push(values);
        }
        if !rest.is_empty() {
            return self.fail(format!("expected the end of the line, got `{rest:.30}`"));
        }
        Ok(line)
    }

    /// Whether `field` must be empty, or may be and the next line is blank.
    fn is_empty_here(&self, field: &Field) -> bool {
        let is_zero = |length: &Bounds| {
            length.low.value(&self.values) <= 0
                && (length.exact().is_some() || self.rest().starts_with('\n'))
        };
        match (&field.length, &field.kind) {
            (Some(length), _) => is_zero(length),
            (_, Kind::OneOf(texts)) => texts.iter().all(|text| text.trim().is_empty()),
            (_, Kind::Word { parts, .. }) => parts.iter().all(|part| is_zero(&part.length)),
            (_, Kind::Number { .. } | Kind::Long(_)) => false,
        }
    }

    /// A text with spaces, or a word that may be empty, leaves the tokens that the `later` fields need.
    fn single(&mut self, field: &Field, later: &[Field], rest: &mut &'a str) -> Read<&'a str> {
        let Kind::Word { parts, is_line } = &field.kind else {
            return self.value(field, rest);
        };
        let mut tokens = 1;
        if parts
            .iter()
            .all(|it| it.length.high.value(&self.values) <= 0)
        {
            tokens = 0;
        } else if *is_line {
            tokens = self.spare_tokens(later, rest);
        } else if self.fewest_tokens(field) == 0 {
            tokens = self.spare_tokens(later, rest).min(1);
        }
        let whole = *rest;
        for _ in 0..tokens {
            next_token(rest);
        }
        self.value(
            field,
            &mut whole[..whole.len() - rest.len()].trim_ascii_end(),
        )
    }

    /// How many tokens of `rest` are left, if the `later` fields take as few as they can.
    fn spare_tokens(&self, later: &[Field], rest: &str) -> i128 {
        let needed = later.iter().map(|field| self.fewest_tokens(field));
        let tokens = rest.split_ascii_whitespace().count() as i128;
        (tokens - needed.fold(0, i128::saturating_add)).max(0)
    }

    fn fewest_tokens(&self, field: &Field) -> i128 {
        let least = |bounds: &Bounds| bounds.low.value(&self.values).max(0);
        let each = match &field.kind {
            Kind::Number { .. } | Kind::Long(_) => 1,
            Kind::Word { parts, .. } => parts.iter().any(|part| least(&part.length) > 0).into(),
            Kind::OneOf(texts) => {
                let counts = texts.iter().map(|it| it.split_ascii_whitespace().count());
                counts.min().unwrap_or(0) as i128
            }
        };
        field.length.as_ref().map_or(1, least).saturating_mul(each)
    }

    /// A list with no exact length leaves the tokens that the `later` fields need.
    fn list(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        later: &[Field],
        rest: &mut &'a str,
    ) -> Read<Vec<&'a str>> {
        let allowed = bounds.value(&self.values);
        let length = if bounds.exact().is_some() {
            allowed.low
        } else if later.iter().any(Field::has_open_length) {
            self.spare_tokens(later, rest).min(allowed.high)
        } else {
            self.spare_tokens(later, rest)
        };
        if self.is_strict && !allowed.contains(length) {
            return self.fail(format!("the list has {length} values, outside {allowed}"));
        }
        let outer_index = self.values[INDEX];
        // The values take more memory than the input itself, so they are kept only if needed.
        let keeps_values = self.keeps_blocks || field.is_sorted || field.is_distinct;
        let mut list = Vec::new();
        let mut total: i128 = 0;
        for index in 1..=length {
            if rest.is_empty() {
                return self.fail(format!("expected {length} values, got {}", index - 1));
            }
            self.values[INDEX] = index;
            let value = self.value(field, rest)?;
            total = add(total, field.bound_value(&self.values));
            if keeps_values {
                list.push(value);
            }
        }
        field.bind(total, &mut self.values);
        self.values[INDEX] = outer_index;
        if self.is_strict {
            self.check_modifiers(field, &list)?;
        }
        Ok(list)
    }

    fn check_modifiers(&self, field: &Field, list: &[&str]) -> Read<()> {
        if field.is_sorted && !list.is_sorted_by_key(|text| field.sort_key(*text)) {
            return self.fail("the values are not sorted");
        }
        if field.is_distinct && list.iter().collect::<HashSet<_>>().len() < list.len() {
            return self.fail("the values are not distinct");
        }
        Ok(())
    }

    /// Takes one value of `field` off `rest`.
    fn value(&mut self, field: &Field, rest: &mut &'a str) -> Read<&'a str> {
        match &field.kind {
            Kind::Number { range, decimals } => {
                let text = next_token(rest);
                field.bind(self.number(text, range, *decimals)?, &mut self.values);
                Ok(text)
            }
            Kind::Long(range) => self.long(field, range, next_token(rest)),
            Kind::Word { parts, is_line } => {
                let text = if *is_line {
                    std::mem::take(rest)
                } else {
                    next_token(rest)
                };
                self.check_word(text, parts)?;
                field.bind(text.chars().count() as i128, &mut self.values);
                Ok(text)
            }
            Kind::OneOf(texts) => self.one_of(texts, rest),
        }
    }

    fn number(&self, text: &str, range: &Bounds, decimals: u32) -> Read<i128> {
        if text.is_empty() {
            return self.fail("a number is missing");
        }
        let Some(units) = number_units(text, decimals) else {
            return self.fail(format!("expected a number, got `{text:.30}`"));
        };
        let allowed = range.value(&self.values);
        if self.is_strict && !allowed.contains(units) {
            let low = number_text(allowed.low, decimals);
            let high = number_text(allowed.high, decimals);
            return self.fail(format!("{text} is outside {low}..{high}"));
        }
        Ok(units)
    }

    fn long(&mut self, field: &Field, range: &LongRange, text: &'a str) -> Read<&'a str> {
        let Some(value) = nearest_value(text) else {
            return self.fail(format!("expected a number, got `{text:.30}`"));
        };
        if self.is_strict && !range.contains(text, &self.values, &self.longs) {
            return self.fail(format!("`{text:.30}` is outside its bounds"));
        }
        field.bind(value, &mut self.values);
        if let Some(name) = field.name {
            self.longs.insert(name, text.to_owned());
        }
        Ok(text)
    }

    fn check_word(&self, text: &str, parts: &[WordPart]) -> Read<()> {
        for (run, part) in split_word(text, parts, &self.values).into_iter().zip(parts) {
            let allowed = part.length.value(&self.values);
            let length = run.chars().count() as i128;
            if length == 0 && allowed.low > 0 {
                return self.fail("a word is missing");
            }
            if self.is_strict && !allowed.contains(length) {
                return self.fail(format!(
                    "`{text:.30}` has length {length}, outside {allowed}"
                ));
            }
            if self.is_strict && !run.chars().all(|next| part.characters.contains(&next)) {
                return self.fail(format!("`{text:.30}` has a character that is not allowed"));
            }
        }
        Ok(())
    }

    /// Takes the longest of `texts` that `rest` starts with.
    fn one_of(&self, texts: &[String], rest: &mut &'a str) -> Read<&'a str> {
        let line = *rest;
        let strip = |text: &String| strip_tokens(line, &fill_index(text, &self.values));
        let Some(after) = texts
            .iter()
            .filter_map(strip)
            .min_by_key(|after| after.len())
        else {
            let expected = fill_index(&texts.join("` or `"), &self.values);
            return self.fail(format!("expected `{expected}`, got `{line:.30}`"));
        };
        *rest = after;
        Ok(line[..line.len() - after.len()].trim_ascii_end())
    }
}
