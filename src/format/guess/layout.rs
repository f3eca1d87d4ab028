//! The layout of an input: how many lines and tokens it has, whatever the values are.

use super::Example;

/// An example's lines that are not blank.
pub struct Text<'a> {
    pub lines: Vec<Line<'a>>,
    /// How many lines of its answer are not blank, and whether the first looks like `Case #1:`.
    pub answer: Option<(usize, bool)>,
}

/// One of them.
pub struct Line<'a> {
    pub tokens: Vec<&'a str>,
    pub number: usize,
    pub follows_blank: bool,
}

impl<'a> Text<'a> {
    /// Cuts an example into lines and tokens.
    pub fn of(example: &Example<'a>) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for (line, number) in example
            .input
            .lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim_ascii().is_empty())
        {
            let follows_blank = lines.last().is_some_and(|last| last.number + 1 < number);
            lines.push(Line {
                tokens: line.split_ascii_whitespace().collect(),
                number,
                follows_blank,
            });
        }
        let answer = example.answer.map(|answer| {
            (
                answer
                    .lines()
                    .filter(|line| !line.trim().is_empty())
                    .count(),
                answer.lines().next().is_some_and(|first| {
                    first.starts_with(char::is_alphabetic) && first.contains('1')
                }),
            )
        });
        Self { lines, answer }
    }
}

/// A length, worked out from earlier tokens. Each of those is known by its place among all that
/// are in scope.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// A token, times a number, plus a number.
    Linear(usize, i64, i64),
    Product(usize, usize),
    Sum(usize, usize),
    Power(usize),
}

/// The tokens in scope, as numbers. One that is no whole number is `NOT_A_NUMBER`.
pub type Scope = Vec<i64>;

/// Less than any length or bound.
pub const NOT_A_NUMBER: i64 = i64::MIN;

impl Size {
    /// `None` unless it is a length.
    pub fn value(self, scope: &[i64]) -> Option<usize> {
        let at = |place: usize| Some(scope[place]).filter(|value| (0..1 << 30).contains(value));
        let value = match self {
            Self::Linear(place, factor, offset) => at(place)? * factor + offset,
            Self::Product(one, other) => at(one)? * at(other)?,
            Self::Sum(one, other) => at(one)? + at(other)?,
            Self::Power(place) => 1 << at(place).filter(|&exponent| exponent < 30)?,
        };
        usize::try_from(value).ok()
    }

    /// The places of the tokens that it goes by.
    pub fn places(self) -> [usize; 2] {
        match self {
            Self::Linear(place, ..) | Self::Power(place) => [place; 2],
            Self::Product(one, other) | Self::Sum(one, other) => [one, other],
        }
    }
}

/// The tokens of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// So many single values, and then perhaps a list.
    Values(usize, Option<Size>),
    /// Its first token says how many follow.
    Query,
    /// Any number of tokens.
    Free,
}

/// One line, or a block.
#[derive(Clone, PartialEq)]
pub enum Part {
    Line(Shape),
    Repeat(Size, Vec<Shape>),
}

/// How the parts are repeated over the whole input.
#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    Once,
    Counted,
    /// Up to the last line, which closes it.
    Closed,
    ToEnd,
}

/// The layout of a whole input.
#[derive(Clone)]
pub struct Layout {
    pub frame: Frame,
    pub parts: Vec<Part>,
}

/// A place in an example.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub lines: &'a [Line<'a>],
    pub at: usize,
    pub scope: Scope,
}

/// Told of each line that is read: its part, its place in that part's block, the block's number from
/// 1, and the tokens in scope with its own.
pub type Observer<'a, 'b> = dyn FnMut([usize; 3], &'a Line<'a>, &Scope) + 'b;

impl<'a> Cursor<'a> {
    /// Reads a line. An empty list has none.
    pub fn line(
        &mut self,
        shape: Shape,
        address: [usize; 3],
        observe: &mut Observer<'a, '_>,
    ) -> Option<()> {
        if let Shape::Values(0, Some(size)) = shape
            && size.value(&self.scope)? == 0
        {
            return Some(());
        }
        let line = self.lines.get(self.at)?;
        if let Shape::Values(singles, size) = shape {
            self.scope.extend(
                line.tokens
                    .get(..singles)?
                    .iter()
                    .map(|token| token.parse().unwrap_or(NOT_A_NUMBER)),
            );
            (line.tokens.len()
                == singles + size.map_or(Some(0), |size| size.value(&self.scope))?)
            .then_some(())?;
        }
        observe(address, line, &self.scope);
        self.at += 1;
        Some(())
    }

    /// Reads the part at `place`.
    pub fn part(
        &mut self,
        part: &Part,
        place: usize,
        observe: &mut Observer<'a, '_>,
    ) -> Option<()> {
        match part {
            Part::Line(shape) => self.line(*shape, [place, 0, 1], observe),
            Part::Repeat(size, shapes) => {
                let outer = self.scope.len();
                (1..=size
                    .value(&self.scope)
                    .filter(|&times| times <= self.lines.len())?)
                    .try_for_each(|number| {
                        shapes.iter().enumerate().try_for_each(|(inner, shape)| {
                            self.line(*shape, [place, inner, number], observe)
                        })?;
                        self.scope.truncate(outer);
                        Some(())
                    })
            }
        }
    }
}

impl Frame {
    /// The start of the first time round, and how many times there are if the input says.
    pub fn open<'a>(self, text: &'a Text<'a>) -> Option<(Cursor<'a>, Option<usize>)> {
        let (lines, times) = match (self, &text.lines[..]) {
            (Self::Counted, [first, ..]) if first.tokens.len() == 1 => {
                (&text.lines[..], Some(first.tokens[0].parse().ok()?))
            }
            (Self::Closed, [lines @ .., _]) | (Self::ToEnd, lines) => (lines, None),
            (Self::Once, lines) => (lines, Some(1)),
            _ => return None,
        };
        Some((
            Cursor {
                lines,
                at: usize::from(self == Self::Counted),
                scope: Vec::new(),
            },
            times,
        ))
    }
}

impl Layout {
    /// Reads as much of an example as fits. Returns how often the parts came, if that is all of it.
    pub fn read<'a>(
        &self,
        text: &'a Text<'a>,
        observe: &mut impl FnMut(usize, [usize; 3], &'a Line<'a>, &Scope),
    ) -> Option<usize> {
        let ((mut cursor, times), mut done) = (self.frame.open(text)?, 0);
        while times.map_or(cursor.at < cursor.lines.len(), |times| done < times) {
            let start = cursor.at;
            done += 1;
            cursor.scope.clear();
            self.parts
                .iter()
                .enumerate()
                .try_for_each(|(place, part)| {
                    cursor.part(part, place, &mut |address, line, scope| {
                        observe(done, address, line, scope)
                    })
                })?;
            (cursor.at > start).then_some(())?;
        }
        (cursor.at == cursor.lines.len()).then_some(done)
    }

    /// Whether the answers look like those of so many independent tests.
    pub fn has_tests(&self, texts: &[Text]) -> bool {
        let has_inner = self.parts.len() > 1;
        let agrees = |text: &Text| match (self.read(text, &mut |_, _, _, _| ()), text.answer) {
            (Some(times), Some((lines, is_numbered))) => {
                lines >= times && (has_inner || is_numbered || lines % times.max(1) == 0)
            }
            _ => has_inner,
        };
        self.frame != Frame::Once && texts.iter().all(agrees)
    }
}
