//! Pairs the lines of the answer with those of the output.

use std::ops::Range;
use std::time::Instant;

use similar::DiffTag::{self, Equal, Replace};
use similar::{Algorithm, capture_diff_slices_deadline};

use crate::model::{Mismatch, Window};

/// Which file has a row's line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Both,
    Answer,
    Output,
}

/// One row of a diff.
pub struct Row {
    pub side: Side,
    /// The line's index in its window. For `Both`, that is the output's window.
    pub index: usize,
    /// The index of the other side's line that this one replaces.
    pub partner: Option<usize>,
}

impl Row {
    /// Whether only one side has the line.
    pub fn differs(&self) -> bool {
        self.side != Side::Both
    }
}

/// How a range of the old items relates to a range of the new ones.
type Step = (DiffTag, Range<usize>, Range<usize>);

/// The edits that turn `old` into `new`.
pub fn steps(old: &[&[u8]], new: &[&[u8]], deadline: Instant) -> Vec<Step> {
    let steps = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    steps.iter().map(|step| step.as_tag_tuple()).collect()
}

/// The lines before the first difference, and then each wrong line under the expected one.
pub fn rows(mismatch: &Mismatch, deadline: Instant) -> Vec<Row> {
    let Mismatch { answer, output, .. } = mismatch;
    let mut rows = Vec::new();
    let mut add_row = |side, index: Option<usize>, partner| {
        if let Some(index) = index {
            rows.push(Row {
                side,
                index,
                partner,
            });
        }
    };
    for index in 0..output.focus.min(output.lines.len()) {
        add_row(Side::Both, Some(index), None);
    }
    for (tag, mut removed, mut added) in line_steps(mismatch, deadline) {
        while !removed.is_empty() || !added.is_empty() {
            let expected = removed.next().map(|index| answer.focus + index);
            let got = added.next().map(|index| output.focus + index);
            if tag == Equal {
                add_row(Side::Both, got, None);
            } else {
                add_row(Side::Answer, expected, got);
                add_row(Side::Output, got, expected);
            }
        }
    }
    rows
}

/// The edits from the first difference on. Their indexes count from there.
fn line_steps(mismatch: &Mismatch, deadline: Instant) -> Vec<Step> {
    let Mismatch { answer, output, .. } = mismatch;
    let old = compared_lines(mismatch, answer);
    let new = compared_lines(mismatch, output);
    let first_line = |window: &Window| window.lines_before + window.focus as u64;
    // With equally many lines, compare line by line: a correct line in the wrong place is wrong.
    if mismatch.differing_lines.is_some() && first_line(answer) == first_line(output) {
        let mut edits = Vec::new();
        for (at, (old, new)) in old.iter().zip(&new).enumerate() {
            let is_equal = at > 0 && old == new;
            let tag = if is_equal { Equal } else { Replace };
            edits.push((tag, at..at + 1, at..at + 1));
        }
        return edits;
    }
    let edits = steps(&old, &new, deadline);
    if !matches!(edits.first(), Some((Equal, ..))) {
        return edits;
    }
    // The first lines differ, even if the parts that were kept of them are equal.
    let mut edits = vec![(Replace, 0..1, 0..1)];
    for (tag, old, new) in steps(&old[1..], &new[1..], deadline) {
        edits.push((tag, old.start + 1..old.end + 1, new.start + 1..new.end + 1));
    }
    edits
}

/// The comparison may allow spaces around a line, so they count only if they are the fault.
fn compared_lines<'a>(mismatch: &Mismatch, window: &'a Window) -> Vec<&'a [u8]> {
    let lines = window.lines.iter().skip(window.focus);
    if mismatch.in_space {
        lines.map(|line| line.bytes.as_slice()).collect()
    } else {
        lines.map(|line| line.bytes.trim_ascii()).collect()
    }
}
