//! Reads an input by its format: to check it, to cut it into its tests, or to shrink it.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

use super::expression::INDEX;
use super::graphs::{Edge, first_repeat, is_connected};
use super::syntax::{
    Count, Edges, Field, Format, Kind, Place, Repeat, Step, filled, number_text, number_units,
};

/// Where an input and a format part.
#[derive(Debug)]
pub struct Misfit {
    input_line: usize,
    place: Place,
    message: String,
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "at its line {}, {} (the format's line {}, column {})",
            self.input_line, self.message, self.place.line, self.place.column
        )
    }
}

/// How much of a format an input is held to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Legal,
    /// Its lines and lengths alone, whatever the values are.
    Layout,
}

/// What one step read.
pub(super) enum Node<'a> {
    /// Each field's values.
    Line(Vec<Vec<&'a str>>),
    Blocks(Vec<Vec<Node<'a>>>),
    Chosen(usize, Vec<Node<'a>>),
    Nothing,
}

/// An input, cut into its tests.
#[derive(Default)]
pub struct Split<'a> {
    input: &'a str,
    /// The line that counts the tests, if there is one.
    count: Option<Range<usize>>,
    /// Each test's bytes, with any blank lines before it; and its first and last line.
    pub tests: Vec<(Range<usize>, [usize; 2])>,
}

impl Split<'_> {
    /// The input with only the tests at `places`. There must be one at least.
    pub fn with_only(&self, places: Range<usize>) -> String {
        let (head, tail) = (
            &self.input[..self.tests[0].0.start],
            &self.input[self.tests[self.tests.len() - 1].0.end..],
        );
        let head = self.count.as_ref().map_or(head.to_owned(), |line| {
            format!("{}{}\n", &head[..line.start], places.len())
        });
        [
            &head,
            &self.input[self.tests[places.start].0.start..self.tests[places.end - 1].0.end],
            tail,
        ]
        .concat()
    }
}

impl Format {
    /// The input's tests, if it fits. There is none unless the format has `tests`.
    pub fn read<'a>(&self, input: &'a str, strictness: Strictness) -> Result<Split<'a>, Misfit> {
        self.walk(input, strictness, false).map(|(split, _)| split)
    }

    /// With `keeps_nodes`, it gives all that it read as well.
    pub(super) fn walk<'a>(
        &self,
        input: &'a str,
        strictness: Strictness,
        keeps_nodes: bool,
    ) -> Result<(Split<'a>, Vec<Node<'a>>), Misfit> {
        let split = Split {
            input,
            ..Split::default()
        };
        let mut reader = Reader {
            split,
            at: 0,
            line: 0,
            place: Place::default(),
            is_strict: strictness == Strictness::Legal,
            keeps_nodes,
            values: vec![1; self.name_count],
            totals: HashMap::new(),
        };
        let nodes = reader.steps(&self.steps)?;
        if !reader.next_filled_line().is_empty() {
            return reader.fail("the input goes on after the format has ended");
        }
        Ok((reader.split, nodes))
    }
}

struct Reader<'a> {
    split: Split<'a>,
    /// How many bytes, and how many lines, have been read.
    at: usize,
    line: usize,
    /// What is being read.
    place: Place,
    is_strict: bool,
    keeps_nodes: bool,
    values: Vec<i128>,
    totals: HashMap<Place, i128>,
}

/// Takes the first token off `rest`.
fn next_token<'a>(rest: &mut &'a str) -> &'a str {
    let (token, after) = rest.split_at(
        rest.find(|next: char| next.is_ascii_whitespace())
            .unwrap_or(rest.len()),
    );
    *rest = after.trim_ascii_start();
    token
}

/// Cuts a word into its runs. Each but the last is as long as it can be.
pub(super) fn runs<'a>(
    mut word: &'a str,
    parts: &[(Vec<char>, super::expression::Bounds)],
    values: &[i128],
) -> Vec<&'a str> {
    let mut runs = Vec::new();
    for (characters, length) in &parts[..parts.len() - 1] {
        let own = word
            .chars()
            .take_while(|next| characters.contains(next))
            .take(length.high.value(values).clamp(0, 1 << 40) as usize);
        let run;
        (run, word) = word.split_at(own.map(char::len_utf8).sum());
        runs.push(run);
    }
    runs.push(word);
    runs
}

impl<'a> Reader<'a> {
    fn fail<T>(&self, message: impl Into<String>) -> Result<T, Misfit> {
        Err(Misfit {
            input_line: self.line.max(1),
            place: self.place,
            message: message.into(),
        })
    }

    fn require(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), Misfit> {
        if holds || !self.is_strict {
            Ok(())
        } else {
            self.fail(message())
        }
    }

    fn rest(&self) -> &'a str {
        &self.split.input[self.at..]
    }

    fn next_line(&mut self) -> &'a str {
        let line = self.rest().split_inclusive('\n').next().unwrap_or_default();
        (self.at, self.line) = (self.at + line.len(), self.line + 1);
        line.trim_ascii()
    }

    /// Blank lines that the format does not speak of are passed over. It is empty at the end.
    fn next_filled_line(&mut self) -> &'a str {
        loop {
            let is_last = self.rest().is_empty();
            let line = self.next_line();
            if is_last || !line.is_empty() {
                return line;
            }
        }
    }

    /// Takes the next line if it is `text`.
    fn takes(&mut self, text: &str) -> bool {
        let before = (self.at, self.line);
        let line = if text.trim().is_empty() {
            self.next_line()
        } else {
            self.next_filled_line()
        };
        let is_next = line
            .split_ascii_whitespace()
            .eq(text.split_ascii_whitespace());
        if !is_next {
            (self.at, self.line) = before;
        }
        is_next
    }

    fn steps(&mut self, steps: &[Step]) -> Result<Vec<Node<'a>>, Misfit> {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&mut self, step: &Step) -> Result<Node<'a>, Misfit> {
        match step {
            Step::Line(fields) => self.fields(fields).map(Node::Line),
            Step::Repeat(repeat) => self.repeat(repeat),
            Step::Edges(edges) => self.edges(edges),
            Step::Either(alternatives) => {
                let (before, was_strict, mut furthest) =
                    ((self.at, self.line), self.is_strict, None::<Misfit>);
                // The values are what tells one alternative from another.
                for (is_strict, (number, steps)) in
                    [true, was_strict].into_iter().flat_map(|is_strict| {
                        std::iter::repeat(is_strict).zip(alternatives.iter().enumerate())
                    })
                {
                    ((self.at, self.line), self.is_strict) = (before, is_strict);
                    let read = self.steps(steps);
                    self.is_strict = was_strict;
                    match read {
                        Ok(nodes) => return Ok(Node::Chosen(number, nodes)),
                        Err(misfit) => {
                            furthest = furthest
                                .filter(|other| other.input_line >= misfit.input_line)
                                .or(Some(misfit))
                        }
                    }
                }
                Err(Misfit {
                    message: "no alternative fits".to_owned(),
                    ..furthest.expect("`either` has an alternative")
                })
            }
            Step::Sum { place, term, most } => {
                let (total, most) = (
                    self.totals.entry(*place).or_default(),
                    most.value(&self.values),
                );
                *total = total.saturating_add(term.value(&self.values));
                let total = *total;
                self.place = *place;
                self.require(total <= most, || {
                    format!("the sum comes to {total}, over {most}")
                })
                .map(|()| Node::Nothing)
            }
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
    ) -> Result<Node<'a>, Misfit> {
        self.place = *place;
        let times = match count {
            Count::Times(times) => Some(times.value(&self.values)),
            Count::Announced(bounds) => {
                let (start, line, (low, high)) =
                    (self.at, self.next_filled_line(), bounds.ends(&self.values));
                let Ok(times) = line.parse::<u64>() else {
                    return self.fail(format!(
                        "expected the number of tests alone, got `{line:.30}`"
                    ));
                };
                self.require((low..=high).contains(&times.into()), || {
                    format!("{times} is outside {low}..{high}")
                })?;
                self.split.count = Some(start..self.at);
                Some(times.into())
            }
            _ => None,
        };
        let (outer, mut blocks) = (self.values[INDEX], Vec::new());
        for index in 1.. {
            let is_over = match count {
                Count::Until(last) => self.takes(last),
                Count::UntilEnd => self.rest().trim_ascii_start().is_empty(),
                _ => Some(index) > times,
            };
            if is_over {
                self.require(index > 1 || !is_tests || times.is_some(), || {
                    "there is no test".to_owned()
                })?;
                break;
            }
            if index > self.split.input.len() as i128 + 1 {
                return self.fail("this block reads nothing, again and again");
            }
            let blank = self
                .rest()
                .split_inclusive('\n')
                .take_while(|line| line.trim_ascii().is_empty())
                .count();
            let (start, first_line) = (self.at, self.line + blank + 1);
            self.values[INDEX] = index;
            let nodes = self.steps(body)?;
            blocks.extend(self.keeps_nodes.then_some(nodes));
            self.split.tests.extend(
                is_tests.then_some((start..self.at, [first_line.min(self.line), self.line])),
            );
        }
        self.values[INDEX] = outer;
        Ok(Node::Blocks(blocks))
    }

    fn edges(&mut self, edges: &Edges) -> Result<Node<'a>, Misfit> {
        let (mut ends, mut blocks, outer) = (Vec::<Edge>::new(), Vec::new(), self.values[INDEX]);
        for index in 1..=edges.count.value(&self.values) {
            self.values[INDEX] = index;
            let line = self.fields(&edges.fields)?;
            let [one, other] = [0, 1].map(|end| line[end][0].parse().unwrap_or(0));
            self.require(one < other || !edges.is_sorted, || {
                "the smaller end is not first".to_owned()
            })?;
            ends.push((one, other));
            blocks.extend(self.keeps_nodes.then(|| vec![Node::Line(line)]));
        }
        (self.values[INDEX], self.place) = (outer, edges.place);
        if let Some(at) = first_repeat(&ends).filter(|_| self.is_strict) {
            self.line -= ends.len() - at - 1;
            return self.fail("the edge is a loop, or is there twice");
        }
        let vertices = edges.vertices.value(&self.values).clamp(0, 1 << 60) as usize;
        self.require(
            !self.is_strict || !edges.is_connected || is_connected(vertices, &ends),
            || "the edges do not join all the vertices".to_owned(),
        )?;
        Ok(Node::Blocks(blocks))
    }

    fn fields(&mut self, fields: &[Field]) -> Result<Vec<Vec<&'a str>>, Misfit> {
        let may_be_blank = |field: &Field| match (&field.length, &field.kind) {
            (Some(length), _) => {
                length.low.value(&self.values) <= 0
                    && (length.is_exact() || self.rest().starts_with('\n'))
            }
            (_, Kind::OneOf(texts)) => texts.iter().all(|text| text.trim().is_empty()),
            (_, Kind::Word { parts, .. }) => parts.iter().all(|part| {
                part.1.low.value(&self.values) <= 0
                    && (part.1.is_exact() || self.rest().starts_with('\n'))
            }),
            _ => false,
        };
        let mut rest = match fields.iter().all(may_be_blank) {
            true => {
                self.takes("");
                ""
            }
            false => self.next_filled_line(),
        };
        let mut line = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            self.place = field.place;
            let Some(bounds) = &field.length else {
                line.push(vec![self.value(field, &mut rest)?]);
                continue;
            };
            let ((low, high), outer) = (bounds.ends(&self.values), self.values[INDEX]);
            // A list of no stated length leaves a token for each later field.
            let length = if bounds.is_exact() {
                low
            } else {
                rest.split_ascii_whitespace()
                    .count()
                    .saturating_sub(fields.len() - at - 1) as i128
            };
            self.require((low..=high).contains(&length), || {
                format!("the list has {length} values, outside {low}..{high}")
            })?;
            let mut list = Vec::new();
            for index in 1..=length {
                if rest.is_empty() {
                    return self.fail(format!("expected {length} values, got {}", list.len()));
                }
                self.values[INDEX] = index;
                list.push(self.value(field, &mut rest)?);
            }
            self.values[INDEX] = outer;
            let key = |text: &&'a str| field.sort_key(*text);
            self.require(!field.is_sorted || list.is_sorted_by_key(key), || {
                "the values are not sorted".to_owned()
            })?;
            self.require(
                !field.is_distinct || HashSet::<&&str>::from_iter(&list).len() == list.len(),
                || "the values are not distinct".to_owned(),
            )?;
            line.push(list);
        }
        if rest.is_empty() {
            Ok(line)
        } else {
            self.fail(format!("the line goes on with `{rest:.30}`"))
        }
    }

    fn value(&mut self, field: &Field, rest: &mut &'a str) -> Result<&'a str, Misfit> {
        let (text, meaning) = match &field.kind {
            Kind::Number { range, decimals } => {
                let (text, (low, high)) = (next_token(rest), range.ends(&self.values));
                let Some(units) = number_units(text, *decimals) else {
                    return self.fail(if text.is_empty() {
                        "a number is missing".to_owned()
                    } else {
                        format!("expected a number, got `{text:.30}`")
                    });
                };
                self.require((low..=high).contains(&units), || {
                    format!(
                        "{text} is outside {}..{}",
                        number_text(low, *decimals),
                        number_text(high, *decimals)
                    )
                })?;
                (text, units)
            }
            Kind::Word { parts, is_line } => {
                let text = if *is_line {
                    std::mem::take(rest)
                } else {
                    next_token(rest)
                };
                for (run, (characters, length)) in
                    runs(text, parts, &self.values).into_iter().zip(parts)
                {
                    let ((low, high), own) =
                        (length.ends(&self.values), run.chars().count() as i128);
                    if own == 0 && low > 0 {
                        return self.fail("a word is missing");
                    }
                    self.require((low..=high).contains(&own), || {
                        format!("`{text:.30}` has length {own}, outside {low}..{high}")
                    })?;
                    self.require(
                        !self.is_strict || run.chars().all(|next| characters.contains(&next)),
                        || format!("`{text:.30}` has other characters than those allowed"),
                    )?;
                }
                (text, text.chars().count() as i128)
            }
            Kind::OneOf(texts) => {
                let after = |text: &String| {
                    let mut after = *rest;
                    filled(text, &self.values)
                        .split_ascii_whitespace()
                        .all(|word| next_token(&mut after) == word)
                        .then_some(after)
                };
                let Some(after) = texts
                    .iter()
                    .filter_map(after)
                    .min_by_key(|after| after.len())
                else {
                    return self.fail(format!(
                        "expected `{}`, got `{rest:.30}`",
                        filled(&texts.join("` or `"), &self.values)
                    ));
                };
                let whole = std::mem::replace(rest, after);
                (whole[..whole.len() - after.len()].trim_ascii_end(), 0)
            }
        };
        field
            .name
            .iter()
            .for_each(|&name| self.values[name] = meaning);
        Ok(text)
    }
}
