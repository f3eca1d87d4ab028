//! Smaller inputs that might still be legal. Only a validator can say which are.
//!
//! Nothing is known of the format, so each removal is offered alone, and again with each number
//! that could be the count of what it removes.

use std::ops::Range;

const COUNTS_TRIED: usize = 4;
/// In an input this short, every run of lines is tried, and not only the aligned ones.
const FEW: usize = 16;

/// Bytes of the input, and their new text.
type Replacement = (Range<usize>, String);
/// Gives the bytes of some columns of a line.
type ColumnBytes = fn(&Line, Range<usize>) -> Range<usize>;

/// Replacements that do not overlap.
#[derive(Clone, Default)]
pub struct Edit(Vec<Replacement>);

impl Edit {
    fn and(&self, replacement: Replacement) -> Self {
        Self(self.0.iter().cloned().chain([replacement]).collect())
    }
}

/// A kind of edit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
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
    /// `text` is at offset `start` in the input.
    fn new(text: &[u8], start: usize) -> Self {
        let mut tokens = Vec::new();
        let mut offset = start;
        for run in
            text.chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace())
        {
            if !run[0].is_ascii_whitespace() {
                tokens.push(Token {
                    place: offset..offset + run.len(),
                    number: str::from_utf8(run).ok().and_then(|word| word.parse().ok()),
                });
            }
            offset += run.len();
        }
        let place = start..offset;
        Self { place, tokens }
    }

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

type Edits<'a> = Box<dyn Iterator<Item = Edit> + Send + 'a>;

/// An input, split into lines and tokens.
#[derive(Default)]
pub struct Document {
    bytes: Vec<u8>,
    lines: Vec<Line>,
}

impl Document {
    /// Splits `bytes`.
    pub fn new(bytes: &[u8]) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        for text in bytes.split_inclusive(|&byte| byte == b'\n') {
            lines.push(Line::new(text, start));
            start += text.len();
        }
        let bytes = bytes.to_vec();
        Self { bytes, lines }
    }

    /// The input after `edit`.
    pub fn apply(&self, edit: &Edit) -> Vec<u8> {
        let mut changes: Vec<&Replacement> = edit.0.iter().collect();
        changes.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        let mut bytes = Vec::with_capacity(self.bytes.len());
        let mut kept_from = 0;
        for (place, text) in changes {
            if place.start >= kept_from {
                bytes.extend(&self.bytes[kept_from..place.start]);
                bytes.extend(text.as_bytes());
                kept_from = place.end;
            }
        }
        bytes.extend(&self.bytes[kept_from..]);
        bytes
    }

    /// How many things one edit of `pass` removes, from the most to one.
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
    pub fn edits(&self, pass: Pass, stride: usize) -> Edits<'_> {
        match pass {
            Pass::Sections => self.sections(stride),
            Pass::Lines => Box::new(
                starts(self.lines.len(), stride)
                    .flat_map(move |start| self.without_lines(start..start + stride)),
            ),
            Pass::Tokens => self.columns(stride, |line| line.tokens.len(), token_range),
            Pass::Columns => self.columns(stride, Line::grid_width, letter_range),
            Pass::Numbers => Box::new(self.tokens().flat_map(|token| self.lower_number(token))),
        }
    }

    fn removal(&self, lines: Range<usize>) -> Replacement {
        (
            self.lines[lines.start].place.start..self.lines[lines.end - 1].place.end,
            String::new(),
        )
    }

    /// The first few numbers of each of `lines`, from the last line to the first.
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

    /// Removes `stride` sections. One of the first lines gives the shape of a section's head.
    fn sections(&self, stride: usize) -> Edits<'_> {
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

    fn without_lines(&self, lines: Range<usize>) -> Vec<Edit> {
        let dropped = lines.len();
        let all = self.lines.len();
        // A tree has one line fewer than its count, and other lines may come between.
        let may_count_them =
            |count: &Count| count.value >= dropped && count.value <= all - count.line;
        let covers = |count: &Count| lines.end <= count.line + count.value + 3;
        let near = self
            .counts(lines.start.saturating_sub(2000).max(1)..lines.start)
            .filter(|count| may_count_them(count) && covers(count));
        let first = self.counts(0..lines.start.min(1)).filter(may_count_them);
        with_counts(
            Edit(vec![self.removal(lines.clone())]),
            near.take(COUNTS_TRIED - 1).chain(first),
            dropped,
        )
    }

    /// Removes the same columns from each line of a run of equally wide lines.
    fn columns(&self, stride: usize, width: fn(&Line) -> usize, place: ColumnBytes) -> Edits<'_> {
        Box::new(self.blocks(width).into_iter().flat_map(move |lines| {
            let width = width(&self.lines[lines.start]);
            // At least one column stays.
            let removable = if width > stride { width } else { 0 };
            starts(removable, stride).flat_map(move |start| {
                self.without_columns(lines.clone(), width, start..start + stride, place)
            })
        }))
    }

    /// Each run of equally wide lines, and its parts: the line with the counts may be as wide as
    /// those after it, and so may lines that are not related.
    fn blocks(&self, width: fn(&Line) -> usize) -> Vec<Range<usize>> {
        let mut blocks = Vec::new();
        let mut start = 0;
        for run in self
            .lines
            .chunk_by(|left, right| width(left) == width(right))
        {
            let end = start + run.len();
            blocks.push(start..end);
            if run.len() > 2 {
                blocks.push(start + 1..end);
            }
            if (2..=FEW).contains(&run.len()) {
                blocks.extend((start..end).map(|line| line..line + 1));
            }
            start = end;
        }
        blocks
    }

    fn without_columns(
        &self,
        lines: Range<usize>,
        width: usize,
        columns: Range<usize>,
        place: ColumnBytes,
    ) -> Vec<Edit> {
        let dropped = columns.len();
        let cut = |line: &Line| (place(line, columns.clone()), String::new());
        let removal = Edit(self.lines[lines.clone()].iter().map(cut).collect());
        let first_cut = place(&self.lines[lines.start], columns.clone()).start;

        let near = self.counts(lines.start.saturating_sub(FEW).max(1)..lines.start);
        let earlier = near.chain(self.counts(0..lines.start.min(1)));
        let earlier = earlier.filter(|count| count.value.abs_diff(width) <= 1);
        // A single line may start with its own count.
        let own = self.counts(lines.start..lines.start + 1).filter(|count| {
            lines.len() == 1 && count.value < width && count.token.place.end <= first_cut
        });
        let counts = earlier.chain(own).filter(|count| count.value >= dropped);
        let mut edits = with_counts(removal, counts, dropped);
        // One number gives both sides of a square.
        if lines.len() == width {
            let rows = self.removal(lines.start + columns.start..lines.start + columns.end);
            let both: Vec<Edit> = edits.iter().map(|edit| edit.and(rows.clone())).collect();
            edits.extend(both);
        }
        edits
    }

    fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.lines.iter().flat_map(|line| &line.tokens)
    }

    /// Moves a number nearer to zero. A fault often needs equal numbers to stay equal, so the
    /// equal numbers after it first change with it.
    fn lower_number(&self, token: &Token) -> Vec<Edit> {
        let Some(number) = token.number else {
            return Vec::new();
        };
        let is_later_equal =
            |other: &&Token| other.number == token.number && other.place.start >= token.place.start;
        let equals: Vec<&Token> = self.tokens().filter(is_later_equal).collect();
        let mut edits = Vec::new();
        if equals.len() > 1 {
            for lower in nearer_zero(number) {
                edits.push(Edit(
                    equals.iter().map(|token| token.set_to(lower)).collect(),
                ));
            }
        }
        for lower in nearer_zero(number) {
            edits.push(Edit(vec![token.set_to(lower)]));
        }
        edits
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

/// The bytes of some letters of a line that is one word.
fn letter_range(line: &Line, letters: Range<usize>) -> Range<usize> {
    let start = line.tokens[0].place.start;
    start + letters.start..start + letters.end
}

/// The largest steps first.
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
