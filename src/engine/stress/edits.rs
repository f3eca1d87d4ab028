//! Smaller inputs that might still be legal. Only a validator can say which are.
//!
//! Nothing is known of the format, so each removal is offered alone, and again with each number
//! that could be the count of what it removes.

use std::ops::Range;

const COUNTS_TRIED: usize = 4;
/// In an input this short, every run of lines is tried, and not only the aligned ones.
const FEW: usize = 16;

type Replacement = (Range<usize>, String);

/// Replacements that do not overlap.
#[derive(Clone, Default)]
pub struct Edit(Vec<Replacement>);

impl Edit {
    fn and(&self, replacement: Replacement) -> Self {
        Self(self.0.iter().cloned().chain([replacement]).collect())
    }
}

/// A kind of edit.
#[derive(Clone, Copy)]
pub enum Pass {
    /// From a line up to the next of the same shape: one test among several.
    Sections,
    Lines,
    Tokens,
    Columns,
    Numbers,
}

impl Pass {
    /// In the order to try them.
    pub const ALL: [Self; 5] = [
        Self::Sections,
        Self::Lines,
        Self::Tokens,
        Self::Columns,
        Self::Numbers,
    ];
}

struct Token {
    place: Range<usize>,
    number: Option<i128>,
}

impl Token {
    fn set_to(&self, number: impl ToString) -> Replacement {
        (self.place.clone(), number.to_string())
    }
}

struct Line {
    /// With its line break.
    place: Range<usize>,
    tokens: Vec<Token>,
}

impl Line {
    fn shape(&self) -> impl Iterator<Item = bool> {
        self.tokens.iter().map(|token| token.number.is_some())
    }

    /// The width of a row of a grid, which is one word.
    fn grid_width(&self) -> usize {
        match self.tokens.as_slice() {
            [word] => word.place.len(),
            _ => 0,
        }
    }
}

/// A number that may say how many of something follow.
struct Count<'a> {
    token: &'a Token,
    value: usize,
    line: usize,
}

type Edits<'a> = Box<dyn Iterator<Item = Edit> + 'a>;

/// An input, split into lines and tokens.
pub struct Document<'a> {
    bytes: &'a [u8],
    lines: Vec<Line>,
}

impl<'a> Document<'a> {
    /// Splits `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut offset = 0;
        let line = |text: &[u8]| {
            let start = offset;
            let mut tokens = Vec::new();
            for run in text
                .chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace())
            {
                let number = str::from_utf8(run).ok().and_then(|word| word.parse().ok());
                tokens.extend((!run[0].is_ascii_whitespace()).then(|| Token {
                    place: offset..offset + run.len(),
                    number,
                }));
                offset += run.len();
            }
            Line {
                place: start..offset,
                tokens,
            }
        };
        Self {
            bytes,
            lines: bytes
                .split_inclusive(|&byte| byte == b'\n')
                .map(line)
                .collect(),
        }
    }

    /// The input after `edit`.
    pub fn apply(&self, edit: &Edit) -> Vec<u8> {
        let mut changes: Vec<&Replacement> = edit.0.iter().collect();
        changes.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        let (mut bytes, mut kept_from) = (Vec::with_capacity(self.bytes.len()), 0);
        for (place, text) in changes {
            if place.start >= kept_from {
                bytes.extend([&self.bytes[kept_from..place.start], text.as_bytes()].concat());
                kept_from = place.end;
            }
        }
        bytes.extend(&self.bytes[kept_from..]);
        bytes
    }

    /// How many things one edit of `pass` removes, from the boldest to one.
    pub fn strides(&self, pass: Pass) -> Vec<usize> {
        let widest = |width: fn(&Line) -> usize| self.lines.iter().map(width).max().unwrap_or(0);
        let most = match pass {
            Pass::Sections => self.lines.len() / 2,
            Pass::Lines => self.lines.len(),
            Pass::Tokens => widest(|line| line.tokens.len()),
            Pass::Columns => widest(Line::grid_width),
            Pass::Numbers => return vec![1],
        };
        let halves = std::iter::successors(Some(most / 2), |stride| Some(stride / 2));
        halves
            .take_while(|&stride| stride > 3)
            .chain((1..=3).rev().filter(|&stride| stride <= most))
            .collect()
    }

    /// The edits of `pass` that remove `stride` things.
    pub fn edits(&'a self, pass: Pass, stride: usize) -> Edits<'a> {
        match pass {
            Pass::Sections => self.sections(stride),
            Pass::Lines => Box::new(
                starts(self.lines.len(), stride)
                    .flat_map(move |start| self.without_lines(start..start + stride)),
            ),
            Pass::Tokens => self.columns(stride, |line| line.tokens.len(), token_range),
            Pass::Columns => self.columns(stride, Line::grid_width, |line, columns| {
                let start = line.tokens[0].place.start;
                start + columns.start..start + columns.end
            }),
            Pass::Numbers => self.numbers(),
        }
    }

    fn removal(&self, lines: Range<usize>) -> Replacement {
        (
            self.lines[lines.start].place.start..self.lines[lines.end - 1].place.end,
            String::new(),
        )
    }

    /// The numbers near the start of `lines`, nearest line first.
    fn counts(&self, lines: Range<usize>) -> impl Iterator<Item = Count<'_>> {
        const COUNTS_IN_A_LINE: usize = 5;
        lines.rev().flat_map(|line| {
            let tokens = self.lines[line].tokens.iter().take(COUNTS_IN_A_LINE);
            tokens.filter_map(move |token| {
                Some(Count {
                    token,
                    value: token.number?.try_into().ok()?,
                    line,
                })
            })
        })
    }

    fn sections(&'a self, stride: usize) -> Edits<'a> {
        const FIRST_LINES: usize = 3;
        let all = self.lines.len();
        Box::new((0..all.min(FIRST_LINES)).flat_map(move |first| {
            let is_head = |line: &usize| self.lines[*line].shape().eq(self.lines[first].shape());
            let mut heads: Vec<usize> = (first..all).filter(is_head).chain([all]).collect();
            // A row of a grid may look like a head, but a head has something after it.
            heads.dedup_by(|next, head| *next == *head + 1 && *next < all);
            let sections = heads.len() - 1;
            starts(sections, stride).flat_map(move |start| {
                let removal = Edit(vec![self.removal(heads[start]..heads[start + stride])]);
                let counts = self
                    .counts(0..first)
                    .filter(move |count| count.value >= stride);
                with_counts(removal, counts, stride)
            })
        }))
    }

    fn without_lines(&'a self, lines: Range<usize>) -> Vec<Edit> {
        let (dropped, all) = (lines.len(), self.lines.len());
        // A tree has one line fewer than its count, and other lines may come between.
        let announces = |count: &Count| count.value >= dropped && count.value <= all - count.line;
        let covers = |count: &Count| lines.end <= count.line + count.value + 3;
        let near = self
            .counts(lines.start.saturating_sub(2000).max(1)..lines.start)
            .filter(|count| announces(count) && covers(count));
        let first = self.counts(0..lines.start.min(1)).filter(announces);
        with_counts(
            Edit(vec![self.removal(lines.clone())]),
            near.take(COUNTS_TRIED - 1).chain(first),
            dropped,
        )
    }

    /// Removes the same columns from each line of a run of equally wide lines.
    fn columns(
        &'a self,
        stride: usize,
        width: fn(&Line) -> usize,
        place: fn(&Line, Range<usize>) -> Range<usize>,
    ) -> Edits<'a> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in self
            .lines
            .chunk_by(|left, right| width(left) == width(right))
        {
            let start = runs.last().map_or(0, |last| last.end);
            runs.push(start..start + run.len());
        }
        // The line that holds the counts may be as wide as those after it, and so may unrelated ones.
        let parts = |run: Range<usize>| {
            let tail = (run.len() > 2).then(|| run.start + 1..run.end);
            let singles = run
                .clone()
                .filter(move |_| (2..=FEW).contains(&run.len()))
                .map(|line| line..line + 1);
            tail.into_iter().chain(singles.collect::<Vec<_>>())
        };
        let runs = runs
            .into_iter()
            .flat_map(move |run| [run.clone()].into_iter().chain(parts(run)));
        Box::new(runs.flat_map(move |run| {
            let wide = width(&self.lines[run.start]);
            starts(if wide > stride { wide } else { 0 }, stride).flat_map(move |start| {
                let cuts = self.lines[run.clone()]
                    .iter()
                    .map(|line| (place(line, start..start + stride), String::new()));
                let removal = Edit(cuts.collect());
                let earlier = self
                    .counts(run.start.saturating_sub(FEW).max(1)..run.start)
                    .chain(self.counts(0..run.start.min(1)));
                let earlier = earlier
                    .filter(|count| count.value >= stride && count.value.abs_diff(wide) <= 1);
                let own = self
                    .counts(run.start..run.start + 1)
                    .filter(|count| run.len() == 1 && count.value >= stride && count.value < wide);
                let own = own.filter(|count| count.token.place.end <= removal.0[0].0.start);
                let mut edits = with_counts(removal.clone(), earlier.chain(own), stride);
                // One number gives both sides of a square.
                if run.len() == wide {
                    let rows = self.removal(run.start + start..run.start + start + stride);
                    let both: Vec<Edit> = edits.iter().map(|edit| edit.and(rows.clone())).collect();
                    edits.extend(both);
                }
                edits
            })
        }))
    }

    fn numbers(&'a self) -> Edits<'a> {
        let numbers = || {
            self.lines
                .iter()
                .flat_map(|line| &line.tokens)
                .filter_map(|token| Some((token, token.number?)))
        };
        Box::new(numbers().flat_map(move |(token, number)| {
            // A fault often needs equal numbers to stay equal.
            let equals: Vec<&Token> = numbers()
                .filter(|other| other.1 == number)
                .map(|other| other.0)
                .collect();
            let mut groups = Vec::new();
            if equals.len() > 1 {
                groups.extend((equals[0].place == token.place).then(|| equals.clone()));
                let later: Vec<&Token> = equals
                    .into_iter()
                    .filter(|other| other.place.start >= token.place.start)
                    .collect();
                groups.extend((later.len() > 1 && groups.is_empty()).then_some(later));
            }
            groups.push(vec![token]);
            let edit = |group: &Vec<&Token>, lower: i128| {
                Edit(group.iter().map(|token| token.set_to(lower)).collect())
            };
            groups
                .iter()
                .flat_map(|group| {
                    nearer_zero(number)
                        .into_iter()
                        .map(move |lower| edit(group, lower))
                })
                .collect::<Vec<_>>()
        }))
    }
}

/// Where runs of `stride` things start, among `all`.
fn starts(all: usize, stride: usize) -> impl Iterator<Item = usize> {
    let last = all.checked_sub(stride);
    let step = if all <= FEW { 1 } else { stride };
    last.into_iter()
        .flat_map(move |last| (0..last).step_by(step).chain([last]))
}

/// `removal` with each count lowered to match, and then alone.
fn with_counts<'a>(
    removal: Edit,
    counts: impl Iterator<Item = Count<'a>>,
    dropped: usize,
) -> Vec<Edit> {
    let lowered = |count: Count| removal.and(count.token.set_to(count.value - dropped));
    let mut edits: Vec<Edit> = counts.take(COUNTS_TRIED + 1).map(lowered).collect();
    edits.push(removal);
    edits
}

/// The bytes of some of a line's tokens, with the space on one side of them.
fn token_range(line: &Line, tokens: Range<usize>) -> Range<usize> {
    match line.tokens.get(tokens.end) {
        Some(next) => line.tokens[tokens.start].place.start..next.place.start,
        None => line.tokens[tokens.start - 1].place.end..line.tokens[tokens.end - 1].place.end,
    }
}

/// The boldest steps first.
fn nearer_zero(number: i128) -> Vec<i128> {
    let steps = [
        number / 2,
        number / 4,
        number / 16,
        number / 256,
        number / 65536,
        number.signum(),
    ];
    let small = [0, 1, 2, 3, 10].map(|small| small * number.signum());
    let mut lower: Vec<i128> = small
        .into_iter()
        .chain(steps.map(|step| number - step))
        .collect();
    lower.retain(|lower| lower.unsigned_abs() < number.unsigned_abs());
    lower.sort_by_key(|lower| lower.unsigned_abs());
    lower.dedup();
    lower
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(input: &str, pass: Pass) -> Vec<String> {
        let document = Document::new(input.as_bytes());
        let edits = document
            .strides(pass)
            .into_iter()
            .flat_map(|stride| document.edits(pass, stride));
        edits
            .map(|edit| String::from_utf8(document.apply(&edit)).unwrap())
            .collect()
    }

    #[test]
    fn a_removal_is_offered_with_its_count_lowered() {
        for (input, pass, wanted) in [
            ("3\n5 6 7\n", Pass::Tokens, "2\n5 7\n"),
            ("3 2\n1 2\n2 3\n", Pass::Lines, "3 1\n2 3\n"),
            ("2\n1\na b\n1\nc d\n", Pass::Sections, "1\n1\nc d\n"),
            ("2 3\n#.#\n..#\n", Pass::Columns, "2 2\n##\n.#\n"),
            ("80 80\n", Pass::Numbers, "40 40\n"),
        ] {
            assert!(
                offered(input, pass).contains(&wanted.to_owned()),
                "{input:?}"
            );
        }
    }

    #[test]
    fn no_edit_makes_an_input_longer_or_leaves_it_alone() {
        let input = "4 -12\nab.\n#c.\n1 2 3 4\n\n0 0\n";
        for smaller in Pass::ALL.into_iter().flat_map(|pass| offered(input, pass)) {
            assert!(
                smaller.len() <= input.len() && smaller != input,
                "{smaller:?}"
            );
        }
    }
}
