//! Lists the edits that may make an input smaller, the most promising first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::read::{Node, Strictness};
use super::rewrite::{Edit, MAX_VALUES, Survey, rewrite, survey};
use super::syntax::Format;

/// In a sequence this short, every run is tried, and not only the aligned ones.
const SHORT_SEQUENCE: usize = 12;

/// The candidates for a smaller input.
pub struct Shrinks<'a> {
    format: &'a Format,
    input: &'a str,
    nodes: Vec<Node<'a>>,
    edits: Vec<Edit>,
}

impl Format {
    /// `None` if the input does not have this format's layout.
    pub fn shrinks<'a>(&'a self, input: &'a str) -> Option<Shrinks<'a>> {
        let nodes = self.read_nodes(input).ok()?;
        let survey = survey(self, &nodes)?;
        let mut edits = removals(&survey);
        edits.extend(replacements(&survey.numbers));
        for found in &survey.values {
            let site = found.site;
            let smaller = steps_towards(found.value, found.simplest);
            edits.extend(smaller.into_iter().map(|value| Edit::Set { site, value }));
        }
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

    /// The candidate at `index`, if it is smaller than the input and legal.
    pub fn get(&self, index: usize) -> Option<String> {
        let text = rewrite(self.format, &self.nodes, &self.edits[index])?;
        let is_smaller = (text.len(), text.as_str()) < (self.input.len(), self.input);
        if !is_smaller || self.format.read(&text, Strictness::Legal).is_err() {
            return None;
        }
        Some(text)
    }
}

/// The longest runs come first. Whole tests come before all others, since most tests have nothing
/// to do with the failure.
fn removals(survey: &Survey) -> Vec<Edit> {
    let mut runs = Vec::new();
    for (&site, &length) in &survey.sequence_lengths {
        runs.extend(runs_to_remove(length).into_iter().map(|run| (site, run)));
    }
    runs.sort_by_key(|(site, run)| (Some(*site) != survey.tests_site, Reverse(run.len())));
    let edit = |(site, run)| Edit::Remove { site, run };
    runs.into_iter().map(edit).collect()
}

/// The runs to try removing from a sequence of `length`.
fn runs_to_remove(length: usize) -> Vec<Range<usize>> {
    if length <= SHORT_SEQUENCE {
        let runs_from = |start| (start + 1..=length).map(move |end| start..end);
        return (0..length).flat_map(runs_from).collect();
    }
    let mut runs = vec![1..length, 0..length - 1];
    let mut stride = length;
    while stride > 1 && length / stride < MAX_VALUES {
        stride = stride.div_ceil(2);
        for start in (0..length).step_by(stride) {
            runs.push(start..length.min(start + stride));
        }
    }
    runs
}

/// First all numbers become their ranks, which keeps their order and signs. Then each is lowered
/// everywhere at once, so that equal numbers stay equal.
fn replacements(numbers: &BTreeSet<i128>) -> Vec<Edit> {
    let mut ranks = BTreeMap::new();
    for (&number, rank) in numbers.range(..0).rev().zip(1_i128..) {
        ranks.insert(number, -rank);
    }
    ranks.extend(numbers.range(1..).copied().zip(1..));
    let mut edits = vec![Edit::Replace(ranks)];
    for &number in numbers.iter().take(MAX_VALUES / 10) {
        for smaller in steps_towards(number, 0) {
            edits.push(Edit::Replace(BTreeMap::from([(number, smaller)])));
        }
    }
    edits
}

/// `target`, its neighbour, and then numbers that each halve the distance to `value`.
fn steps_towards(value: i128, target: i128) -> Vec<i128> {
    let mut steps = Vec::new();
    let mut distance = value - target;
    while distance != 0 {
        steps.push(value - distance);
        if steps.len() == 1 && distance.abs() > 2 {
            steps.push(target + distance.signum());
        }
        distance /= 2;
    }
    steps
}
