//! Smaller inputs that are still legal. One edit is made, and all that follows is mended to fit:
//! lowering `n` drops elements, rows, columns and vertices, and renumbers what points at them.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::expression::{Bounds, Expression, INDEX, Name};
use super::graphs::{Components, Edge, sorted};
use super::read::{Node, Strictness, runs};
use super::syntax::{
    Count, Edges, Field, Format, Kind, Repeat, Step, filled, number_text, number_units,
};

/// In a sequence this short, every run is tried, and not only the aligned ones.
const FEW: usize = 12;
/// Values are changed one by one only among the first so many.
const MOST_VALUES: usize = 2000;

/// One change. A site is a value or a sequence, counted in the order of the input.
#[derive(Clone)]
enum Edit {
    None,
    /// Drops a run of a sequence, or of all that a number is the length of.
    Drop(usize, Range<usize>),
    Set(usize, i128),
    /// Changes each plain value that is in the list to the number beside it.
    Replace(Vec<(i128, i128)>),
}

/// The ways to make one input smaller.
pub struct Shrinks<'a> {
    format: &'a Format,
    input: &'a str,
    nodes: Vec<Node<'a>>,
    edits: Vec<Edit>,
}

impl Format {
    /// `None` if the input does not have this format's layout.
    pub fn shrinks<'a>(&'a self, input: &'a str) -> Option<Shrinks<'a>> {
        let (_, nodes) = self.walk(input, Strictness::Layout, true).ok()?;
        let mut survey = Writer::new(self, &Edit::None);
        survey.steps(&self.steps, &nodes)?;
        let mut drops: Vec<(usize, Range<usize>)> = survey
            .sequences
            .iter()
            .flat_map(|&(site, length)| runs_of(length).into_iter().map(move |run| (site, run)))
            .collect();
        // Whole tests go first, since most of them have nothing to do with the failure.
        drops.sort_by_key(|(site, run)| {
            (
                Some(*site) != survey.tests_site,
                std::cmp::Reverse(run.len()),
                *site,
            )
        });
        let mut edits: Vec<Edit> = drops
            .into_iter()
            .map(|(site, run)| Edit::Drop(site, run))
            .collect();
        let all = &survey.plain_values;
        let (negative, positive) = (
            all.range(..0).rev().zip((1..).map(|rank: i128| -rank)),
            all.range(1..).zip(1..),
        );
        edits.push(Edit::Replace(
            negative
                .chain(positive)
                .map(|(value, rank)| (*value, rank))
                .collect(),
        ));
        edits.extend(all.iter().take(MOST_VALUES / 10).flat_map(|&value| {
            towards(value, 0).map(move |new| Edit::Replace(vec![(value, new)]))
        }));
        edits.extend(survey.values.iter().flat_map(|&(site, value, least)| {
            towards(value, least).map(move |new| Edit::Set(site, new))
        }));
        Some(Shrinks {
            format: self,
            input,
            nodes,
            edits,
        })
    }
}

impl Shrinks<'_> {
    /// How many there are to try.
    pub fn count(&self) -> usize {
        self.edits.len()
    }

    /// The input after one of them, if that is smaller and legal.
    pub fn get(&self, place: usize) -> Option<String> {
        let mut writer = Writer::new(self.format, &self.edits[place]);
        writer.steps(&self.format.steps, &self.nodes)?;
        let text: String = writer
            .lines
            .iter()
            .map(|line| line.join(" ").trim().to_owned() + "\n")
            .collect();
        ((text.len(), text.as_str()) < (self.input.len(), self.input)
            && self.format.read(&text, Strictness::Legal).is_ok())
        .then_some(text)
    }
}

/// The runs to try dropping from a sequence of `length`.
fn runs_of(length: usize) -> Vec<Range<usize>> {
    if length <= FEW {
        return (0..length)
            .flat_map(|start| (start + 1..=length).map(move |end| start..end))
            .collect();
    }
    let strides = std::iter::successors(Some(length.div_ceil(2)), |&stride| {
        (stride > 1 && length / stride < MOST_VALUES).then_some(stride.div_ceil(2))
    });
    let aligned = strides.flat_map(|stride| {
        (0..length)
            .step_by(stride)
            .map(move |start| start..length.min(start + stride))
    });
    [1..length, 0..length - 1]
        .into_iter()
        .chain(aligned)
        .collect()
}

/// Numbers from `least` on towards `value`, each halving what is left.
fn towards(value: i128, least: i128) -> impl Iterator<Item = i128> {
    let gaps =
        std::iter::successors(Some(value - least), |gap| Some(gap / 2)).take_while(|&gap| gap != 0);
    let next = Some(least + (value - least).signum()).filter(|_| (value - least).abs() > 2);
    gaps.clone()
        .take(1)
        .map(move |gap| value - gap)
        .chain(next)
        .chain(gaps.skip(1).map(move |gap| value - gap))
}

/// Writes an input again, with one edit.
struct Writer<'a> {
    format: &'a Format,
    edit: &'a Edit,
    lines: Vec<Vec<String>>,
    site: usize,
    /// Each name's new value, and the line and the word where it stands.
    names: Vec<i128>,
    places: Vec<(usize, usize)>,
    /// The name that was lowered, while it is in force; and the run that went.
    cut: Option<(Name, Range<usize>)>,
    /// What was met: each sequence's site and length, and each value's site, value and least value.
    sequences: Vec<(usize, usize)>,
    values: Vec<(usize, i128, i128)>,
    plain_values: BTreeSet<i128>,
    tests_site: Option<usize>,
}

impl<'a> Writer<'a> {
    fn new(format: &'a Format, edit: &'a Edit) -> Self {
        Self {
            format,
            edit,
            lines: Vec::new(),
            site: 0,
            names: vec![1; format.name_count],
            places: vec![(0, 0); format.name_count],
            cut: None,
            sequences: Vec::new(),
            values: Vec::new(),
            plain_values: BTreeSet::new(),
            tests_site: None,
        }
    }

    /// The run to drop from a sequence that has a length of its own.
    fn free_run(&mut self, length: usize) -> Range<usize> {
        self.site += 1;
        match self.edit {
            Edit::None => self.sequences.push((self.site, length)),
            Edit::Drop(site, run) if *site == self.site => return run.clone(),
            _ => {}
        }
        0..0
    }

    /// The run to drop from a sequence of `length`, which must now have `wanted`.
    fn forced_run(&self, length: usize, wanted: &Expression) -> Option<Range<usize>> {
        let excess = length.checked_sub(usize::try_from(wanted.value(&self.names).max(0)).ok()?)?;
        let start = self
            .cut
            .as_ref()
            .map_or(length, |(_, run)| run.start * excess / run.len())
            .min(length - excess);
        Some(start..start + excess)
    }

    fn kept<'b, T>(
        &mut self,
        all: &'b [T],
        length: Option<&Bounds>,
    ) -> Option<impl Iterator<Item = &'b T> + use<'b, T>> {
        let run = match length.filter(|length| length.is_exact()) {
            Some(length) => self.forced_run(all.len(), &length.low)?,
            None => self.free_run(all.len()),
        };
        Some(all[..run.start].iter().chain(&all[run.end..]))
    }

    /// `value`, or what the edit sets it to.
    fn edited(&mut self, value: i128, least: i128) -> i128 {
        self.site += 1;
        match self.edit {
            Edit::None if self.values.len() < MOST_VALUES => {
                self.values.push((self.site, value, least))
            }
            Edit::Set(site, new) if *site == self.site => return *new,
            _ => {}
        }
        value
    }

    /// The dropped run, if `bound` goes by the name that was lowered.
    fn cut_of(&self, bound: &Expression) -> Option<Range<usize>> {
        self.cut
            .clone()
            .filter(|(name, _)| {
                bound
                    .names()
                    .iter()
                    .any(|other| other == name || *other == INDEX)
            })
            .map(|(_, run)| run)
    }

    fn steps(&mut self, steps: &[Step], nodes: &[Node]) -> Option<()> {
        for pair in steps.iter().zip(nodes) {
            match pair {
                (Step::Line(fields), Node::Line(texts)) => self.line(Vec::new(), fields, texts)?,
                (Step::Repeat(repeat), Node::Blocks(blocks)) => self.repeat(repeat, blocks)?,
                (Step::Edges(edges), Node::Blocks(blocks)) => self.edges(edges, blocks)?,
                (Step::Either(alternatives), Node::Chosen(number, nodes)) => {
                    self.steps(&alternatives[*number], nodes)?
                }
                _ => {}
            }
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat, blocks: &[Vec<Node>]) -> Option<()> {
        let times = if let Count::Times(times) = &repeat.count {
            Some(Bounds {
                low: times.clone(),
                high: times.clone(),
            })
        } else {
            None
        };
        let (kept, outer): (Vec<&Vec<Node>>, i128) = (
            self.kept(blocks, times.as_ref())?.collect(),
            self.names[INDEX],
        );
        self.tests_site = self.tests_site.or(repeat.is_tests.then_some(self.site));
        self.lines.extend(
            matches!(repeat.count, Count::Announced(_)).then(|| vec![kept.len().to_string()]),
        );
        for (nodes, index) in kept.into_iter().zip(1..) {
            self.names[INDEX] = index;
            self.steps(&repeat.body, nodes)?;
        }
        if let Count::Until(last) = &repeat.count {
            self.lines.push(vec![last.clone()]);
        }
        self.names[INDEX] = outer;
        Some(())
    }

    /// A dropped vertex is merged into a neighbour, so that what was joined stays joined.
    fn edges(&mut self, edges: &Edges, blocks: &[Vec<Node>]) -> Option<()> {
        let mut rows: Vec<(Edge, &[Vec<&str>])> = Vec::new();
        for block in blocks {
            let [Node::Line(texts)] = &block[..] else {
                return None;
            };
            rows.push((
                (texts[0][0].parse().ok()?, texts[1][0].parse().ok()?),
                &texts[2..],
            ));
        }
        if let Some(run) = self.cut_of(&edges.vertices) {
            let is_gone = |vertex: usize| run.contains(&vertex.wrapping_sub(1));
            let largest = rows
                .iter()
                .map(|row| sorted(row.0).1)
                .max()
                .filter(|&largest| largest < 1 << 26)
                .or(rows.is_empty().then_some(0))?;
            let (mut merged, mut seen) = (Components::new(largest), HashSet::new());
            for &((one, other), _) in &rows {
                match (is_gone(merged.root(one)), is_gone(merged.root(other))) {
                    (true, _) => merged.join(one, other),
                    (_, true) => merged.join(other, one),
                    _ => continue,
                };
            }
            rows.retain_mut(|(edge, _)| {
                let [one, other] = [edge.0, edge.1]
                    .map(|end| merged.root(end))
                    .map(|end| if end > run.end { end - run.len() } else { end });
                *edge = if edges.is_sorted {
                    sorted((one, other))
                } else {
                    (one, other)
                };
                one != other && seen.insert(sorted(*edge))
            });
            if let Expression::Name(name) = edges.count {
                let (line, word) = self.places[name];
                (self.names[name], *self.lines.get_mut(line)?.get_mut(word)?) =
                    (rows.len() as i128, rows.len().to_string());
            }
        }
        let (run, outer) = (
            self.forced_run(rows.len(), &edges.count)?,
            self.names[INDEX],
        );
        rows.drain(run);
        for (((one, other), texts), index) in rows.into_iter().zip(1..) {
            self.names[INDEX] = index;
            self.line(
                vec![one.to_string(), other.to_string()],
                &edges.fields[2..],
                texts,
            )?;
        }
        self.names[INDEX] = outer;
        Some(())
    }

    fn line(
        &mut self,
        mut words: Vec<String>,
        fields: &[Field],
        texts: &[Vec<&str>],
    ) -> Option<()> {
        for (field, texts) in fields.iter().zip(texts) {
            if field.length.is_none() {
                field
                    .name
                    .iter()
                    .for_each(|&name| self.places[name] = (self.lines.len(), words.len()));
                words.push(self.value(field, texts[0])?);
                continue;
            }
            let (outer, kept): (i128, Vec<&&str>) = (
                self.names[INDEX],
                self.kept(texts, field.length.as_ref())?.collect(),
            );
            match &field.kind {
                // What is left of a permutation keeps its order.
                Kind::Number { range, decimals: 0 }
                    if field.is_distinct && self.cut_of(&range.high).is_some() =>
                {
                    let values: Vec<i128> = kept
                        .iter()
                        .map(|text| text.parse().ok())
                        .collect::<Option<_>>()?;
                    let order = Vec::from_iter(BTreeSet::from_iter(&values));
                    words.extend(values.iter().map(|value| {
                        (range.low.value(&self.names)
                            + order.partition_point(|other| *other < value) as i128)
                            .to_string()
                    }));
                }
                _ => {
                    for (text, index) in kept.into_iter().zip(1..) {
                        self.names[INDEX] = index;
                        words.push(self.value(field, text)?);
                    }
                }
            }
            self.names[INDEX] = outer;
        }
        self.lines.push(words);
        Some(())
    }

    fn value(&mut self, field: &Field, text: &str) -> Option<String> {
        self.cut.take_if(|(name, _)| Some(*name) == field.name);
        let (text, meaning) = match &field.kind {
            Kind::Number { range, decimals } => {
                let ((low, high), mut value) =
                    (range.ends(&self.names), number_units(text, *decimals)?);
                if let Some(name) = field.name.filter(|name| self.format.lengths.contains(name)) {
                    let run = self.free_run(value.clamp(0, 1 << 26) as usize);
                    value -= run.len() as i128;
                    self.cut = Some((name, run))
                        .filter(|(_, run)| !run.is_empty())
                        .or(self.cut.take());
                } else {
                    if let Some(run) = self.cut_of(&range.high) {
                        value -= (value - run.start as i128).clamp(0, run.len() as i128);
                    }
                    match self.edit {
                        Edit::None => self.plain_values.extend([value]),
                        Edit::Replace(pairs) => {
                            value = pairs
                                .iter()
                                .find(|pair| pair.0 == value)
                                .map_or(value, |pair| pair.1)
                        }
                        _ => {}
                    }
                    value = self.edited(value, 0.max(low).min(high));
                }
                let value = value.max(low).min(high);
                (number_text(value, *decimals), value)
            }
            Kind::Word { parts, .. } => {
                let mut word = String::new();
                for (run, (characters, length)) in
                    runs(text, parts, &self.names).into_iter().zip(parts)
                {
                    let old: Vec<char> = run.chars().collect();
                    for character in self.kept(&old, Some(length))? {
                        let place = characters
                            .iter()
                            .position(|other| other == character)
                            .unwrap_or(0);
                        word.push(characters[self.edited(place as i128, 0) as usize]);
                    }
                }
                let length = word.chars().count() as i128;
                (word, length)
            }
            Kind::OneOf(texts) => {
                let place = texts.iter().position(|other| other == text).unwrap_or(0);
                (
                    filled(&texts[self.edited(place as i128, 0) as usize], &self.names),
                    0,
                )
            }
        };
        field
            .name
            .iter()
            .for_each(|&name| self.names[name] = meaning);
        Some(text)
    }
}
