//! Writes an input again with one edit, and updates all that follows to match. Lowering `n` removes
//! elements, rows, columns and vertices, and renumbers the indexes that point at them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::condition::{Comparator, Condition};
use super::expression::{Bounds, Expression, INDEX, Name, add};
use super::graphs::{Components, Edge, EdgeSet};
use super::long::nearest_value;
use super::read::Node;
use super::syntax::{
    Count, Edges, Field, Format, Kind, Repeat, Step, WordPart, fill_index, number_text,
    number_units, split_word,
};

/// Values are changed one by one only among the first so many.
pub const MAX_VALUES: usize = 2000;
/// No sequence that is worth shrinking is longer, and no graph has more vertices.
const MAX_LENGTH: usize = 1 << 26;

/// A value or a sequence, counted in the order of the input.
type Site = usize;

pub enum Edit {
    /// Changes nothing, and fills in a `Survey`.
    Survey,
    /// Removes a run from a sequence, or from everything that a number is the length of.
    Remove {
        site: Site,
        run: Range<usize>,
    },
    Set {
        site: Site,
        value: i128,
    },
    /// Replaces these numbers everywhere, except in lengths.
    Replace(BTreeMap<i128, i128>),
}

/// What can be edited in an input.
#[derive(Default)]
pub struct Survey {
    pub sequence_lengths: BTreeMap<Site, usize>,
    /// The sequence of tests.
    pub tests_site: Option<Site>,
    pub values: Vec<Value>,
    /// The numbers that are not lengths.
    pub numbers: BTreeSet<i128>,
}

/// A number, or the index of a character or a text among those allowed.
pub struct Value {
    pub site: Site,
    pub value: i128,
    /// The allowed value that is nearest to zero.
    pub simplest: i128,
}

pub fn survey(format: &Format, nodes: &[Node]) -> Option<Survey> {
    Some(Writer::run(format, nodes, &Edit::Survey)?.survey)
}

/// The input after `edit`, or `None` if the rest cannot be made to match.
pub fn rewrite(format: &Format, nodes: &[Node], edit: &Edit) -> Option<String> {
    let mut text = String::new();
    for words in Writer::run(format, nodes, edit)?.lines {
        text.extend([words.join(" ").trim(), "\n"]);
    }
    Some(text)
}

/// A length that was lowered, and the run of items that went with it.
struct Cut {
    name: Name,
    run: Range<usize>,
}

#[derive(Clone, Copy, Default)]
struct WordPosition {
    line: usize,
    word: usize,
}

/// A line of a graph.
struct EdgeLine<'a> {
    edge: Edge,
    other_fields: &'a [Vec<&'a str>],
}

struct Writer<'a> {
    format: &'a Format,
    edit: &'a Edit,
    lines: Vec<Vec<String>>,
    site: Site,
    /// Each name's new value.
    values: Vec<i128>,
    /// Where each name's value was written.
    positions: Vec<WordPosition>,
    /// It holds until its name gets another value.
    cut: Option<Cut>,
    survey: Survey,
}

impl<'a> Writer<'a> {
    fn run(format: &'a Format, nodes: &[Node], edit: &'a Edit) -> Option<Self> {
        let mut writer = Self {
            format,
            edit,
            lines: Vec::new(),
            site: 0,
            values: vec![1; format.ranges.len()],
            positions: vec![WordPosition::default(); format.ranges.len()],
            cut: None,
            survey: Survey::default(),
        };
        writer.steps(&format.steps, nodes)?;
        Some(writer)
    }

    /// Visits a sequence whose `length` is free. Returns the run that the edit removes from it.
    fn visit_sequence(&mut self, length: usize) -> Range<usize> {
        self.site += 1;
        match self.edit {
            Edit::Survey => {
                self.survey.sequence_lengths.insert(self.site, length);
            }
            Edit::Remove { site, run } if *site == self.site => return run.clone(),
            _ => {}
        }
        0..0
    }

    /// Visits a value. Returns what it is after the edit.
    fn visit_value(&mut self, value: i128, simplest: i128) -> i128 {
        self.site += 1;
        let site = self.site;
        match self.edit {
            Edit::Survey if self.survey.values.len() < MAX_VALUES => {
                self.survey.values.push(Value {
                    site,
                    value,
                    simplest,
                });
            }
            Edit::Set { site, value } if *site == self.site => return *value,
            _ => {}
        }
        value
    }

    /// Visits one of `choices`, which `is_current` finds. Returns the choice after the edit.
    fn visit_choice<'b, T>(&mut self, choices: &'b [T], is_current: impl Fn(&T) -> bool) -> &'b T {
        let index = choices.iter().position(is_current).unwrap_or(0);
        &choices[self.visit_value(index as i128, 0) as usize]
    }

    /// The run to remove from a sequence of `length`, so that it has the `wanted` length.
    fn excess_run(&self, length: usize, wanted: &Expression) -> Option<Range<usize>> {
        let wanted = usize::try_from(wanted.value(&self.values).max(0)).ok()?;
        let excess = length.checked_sub(wanted)?;
        let start = match &self.cut {
            Some(cut) => (cut.run.start * excess / cut.run.len()).min(wanted),
            None => wanted,
        };
        Some(start..start + excess)
    }

    /// The `items` that remain. `length` is the exact length that they must have, if there is one.
    fn kept<'b, T>(&mut self, items: &'b [T], length: Option<&Expression>) -> Option<Vec<&'b T>> {
        let run = match length {
            Some(length) => self.excess_run(items.len(), length)?,
            None => self.visit_sequence(items.len()),
        };
        Some(items[..run.start].iter().chain(&items[run.end..]).collect())
    }

    /// The removed run, if `bound` depends on the length that was lowered.
    fn cut_affecting(&self, bound: &Expression) -> Option<Range<usize>> {
        let cut = self.cut.as_ref()?;
        let names = bound.names();
        if !names.contains(&cut.name) && !names.contains(&INDEX) {
            return None;
        }
        Some(cut.run.clone())
    }

    fn steps(&mut self, steps: &[Step], nodes: &[Node]) -> Option<()> {
        for pair in steps.iter().zip(nodes) {
            match pair {
                (Step::Line(fields), Node::Line(texts)) => self.line(Vec::new(), fields, texts)?,
                (Step::Repeat(repeat), Node::Blocks(blocks)) => self.repeat(repeat, blocks)?,
                (Step::Edges(edges), Node::Blocks(blocks)) => self.edges(edges, blocks)?,
                (Step::Either(alternatives), Node::Chosen { alternative, nodes }) => {
                    self.steps(&alternatives[*alternative], nodes)?
                }
                (Step::Where(_, Condition::Compare(left, Comparator::Equal, right)), _) => {
                    self.keep_equal(left, right)?
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Updates `m` after an edit, in a condition such as `sum(a) == m`.
    fn keep_equal(&mut self, left: &Expression, right: &Expression) -> Option<()> {
        for (side, other) in [(left, right), (right, left)] {
            if let Expression::Name(name) = *side
                && other.names().iter().any(|&later| later > name)
            {
                return self.overwrite(name, other.value(&self.values));
            }
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat, blocks: &[Vec<Node>]) -> Option<()> {
        let blocks = match &repeat.count {
            Count::Times(times) => self.kept(blocks, Some(times))?,
            _ => self.kept(blocks, None)?,
        };
        if repeat.is_tests {
            self.survey.tests_site = Some(self.site);
        }
        if let Count::Announced(_) = repeat.count {
            self.lines.push(vec![blocks.len().to_string()]);
        }
        let outer_index = self.values[INDEX];
        for (nodes, index) in blocks.into_iter().zip(1..) {
            self.values[INDEX] = index;
            self.steps(&repeat.body, nodes)?;
        }
        self.values[INDEX] = outer_index;
        if let Count::Until(closing_line) = &repeat.count {
            self.lines.push(vec![closing_line.clone()]);
        }
        Some(())
    }

    fn edges(&mut self, edges: &Edges, blocks: &[Vec<Node>]) -> Option<()> {
        let mut lines = Vec::new();
        for block in blocks {
            let [Node::Line(texts)] = &block[..] else {
                return None;
            };
            lines.push(EdgeLine {
                edge: Edge::parse(texts[0][0], texts[1][0], edges.first_vertex)?,
                other_fields: &texts[2..],
            });
        }
        if let Some(run) = self.cut_affecting(&edges.vertices) {
            remove_vertices(&mut lines, run, edges.is_sorted)?;
            if let Expression::Name(name) = edges.count {
                self.overwrite(name, lines.len() as i128)?;
            }
        }
        lines.drain(self.excess_run(lines.len(), &edges.count)?);
        let outer_index = self.values[INDEX];
        for (line, index) in lines.into_iter().zip(1..) {
            self.values[INDEX] = index;
            let ends = line.edge.words(edges.first_vertex);
            self.line(ends, &edges.fields, line.other_fields)?;
        }
        self.values[INDEX] = outer_index;
        Some(())
    }

    /// Changes a number that has been written already.
    fn overwrite(&mut self, name: Name, value: i128) -> Option<()> {
        let WordPosition { line, word } = self.positions[name];
        *self.lines.get_mut(line)?.get_mut(word)? = value.to_string();
        self.values[name] = value;
        Some(())
    }

    /// Writes `words`, and then `fields` with the values in `texts`.
    fn line(
        &mut self,
        mut words: Vec<String>,
        fields: &[Field],
        texts: &[Vec<&str>],
    ) -> Option<()> {
        for (field, texts) in fields.iter().zip(texts) {
            if let Some(name) = field.name {
                self.positions[name].line = self.lines.len();
                self.positions[name].word = words.len();
            }
            match &field.length {
                Some(length) => words.extend(self.list(field, length, texts)?),
                None => words.push(self.value(field, texts[0])?),
            }
        }
        self.lines.push(words);
        Some(())
    }

    fn list(&mut self, field: &Field, length: &Bounds, texts: &[&str]) -> Option<Vec<String>> {
        let texts = self.kept(texts, length.exact())?;
        let outer_index = self.values[INDEX];
        let mut words = Vec::new();
        if let Kind::Number { range, decimals: 0 } = &field.kind
            && field.is_distinct
            && self.cut_affecting(&range.high).is_some()
        {
            words = renumber(&texts, range.low.value(&self.values))?;
        } else {
            for (text, index) in texts.into_iter().zip(1..) {
                self.values[INDEX] = index;
                words.push(self.value(field, text)?);
            }
        }
        self.values[INDEX] = outer_index;
        let numbers = words.iter().filter_map(|word| number_units(word, 0));
        let total = numbers.fold(0, add);
        field.bind(total, &mut self.values);
        Some(words)
    }

    fn value(&mut self, field: &Field, text: &str) -> Option<String> {
        self.cut.take_if(|cut| Some(cut.name) == field.name);
        match &field.kind {
            Kind::Number { range, decimals } => {
                let units = self.number(field, range, number_units(text, *decimals)?);
                field.bind(units, &mut self.values);
                Some(number_text(units, *decimals))
            }
            Kind::Long(_) => {
                let number = self.long(text)?;
                field.bind(nearest_value(&number)?, &mut self.values);
                Some(number)
            }
            Kind::Word { parts, .. } => {
                let word = self.word(parts, text)?;
                field.bind(word.chars().count() as i128, &mut self.values);
                Some(word)
            }
            Kind::OneOf(texts) => {
                let text = self.visit_choice(texts, |other| other == text);
                Some(fill_index(text, &self.values))
            }
        }
    }

    fn number(&mut self, field: &Field, range: &Bounds, mut value: i128) -> i128 {
        let allowed = range.value(&self.values);
        let clamp = |value: i128| value.max(allowed.low).min(allowed.high);
        if let Some(name) = self.format.length_name(field) {
            let run = self.visit_sequence(value.clamp(0, MAX_LENGTH as i128) as usize);
            value -= run.len() as i128;
            if !run.is_empty() {
                self.cut = Some(Cut { name, run });
            }
            return clamp(value);
        }
        if let Some(run) = self.cut_affecting(&range.high) {
            // It is an index, so it follows its item.
            let position = value + i128::from(allowed.low == 0);
            value -= (position - run.start as i128).clamp(0, run.len() as i128);
        }
        match self.edit {
            Edit::Survey => {
                self.survey.numbers.insert(value);
            }
            Edit::Replace(numbers) => value = *numbers.get(&value).unwrap_or(&value),
            _ => {}
        }
        clamp(self.visit_value(value, clamp(0)))
    }

    /// A long integer loses digits, and its digits get lower, as the letters of a word do.
    fn long(&mut self, text: &str) -> Option<String> {
        let mut number = String::new();
        for &byte in self.kept(text.as_bytes(), None)? {
            if byte.is_ascii_digit() {
                number += &self.visit_value((byte - b'0').into(), 0).to_string();
            } else {
                number.push(byte.into());
            }
        }
        Some(number)
    }

    fn word(&mut self, parts: &[WordPart], text: &str) -> Option<String> {
        let mut word = String::new();
        for (run, part) in split_word(text, parts, &self.values).into_iter().zip(parts) {
            let characters: Vec<char> = run.chars().collect();
            for character in self.kept(&characters, part.length.exact())? {
                word.push(*self.visit_choice(&part.characters, |other| other == character));
            }
        }
        Some(word)
    }
}

/// Makes what is left of a permutation count from `first` again, in the same order.
fn renumber(texts: &[&&str], first: i128) -> Option<Vec<String>> {
    let values = texts.iter().map(|text| text.parse().ok());
    let values: Vec<i128> = values.collect::<Option<_>>()?;
    let sorted = BTreeSet::from_iter(&values);
    let ranks = BTreeMap::from_iter(sorted.into_iter().zip(first..));
    Some(values.iter().map(|old| ranks[old].to_string()).collect())
}

/// Merges each vertex in `run`, which counts from 0, into a neighbour. So what was connected stays
/// connected.
fn remove_vertices(lines: &mut Vec<EdgeLine>, run: Range<usize>, is_sorted: bool) -> Option<()> {
    let larger_ends = lines.iter().map(|line| line.edge.sorted().to);
    let vertices = larger_ends.max().unwrap_or(0);
    if vertices >= MAX_LENGTH {
        return None;
    }
    let is_removed = |vertex: usize| run.contains(&vertex.wrapping_sub(1));
    let mut merged = Components::new(vertices);
    for Edge { from, to } in lines.iter().map(|line| line.edge) {
        if is_removed(merged.root(from)) {
            merged.join(from, to);
        } else if is_removed(merged.root(to)) {
            merged.join(to, from);
        }
    }
    let mut new_number = |vertex| match merged.root(vertex) {
        root if root > run.end => root - run.len(),
        root => root,
    };
    let mut seen = EdgeSet::default();
    lines.retain_mut(|line| {
        let edge = Edge::new(new_number(line.edge.from), new_number(line.edge.to));
        line.edge = if is_sorted { edge.sorted() } else { edge };
        seen.insert(edge)
    });
    Some(())
}
