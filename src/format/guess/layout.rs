//! The layout of an input: how many lines and tokens it has, whatever the values are.

use std::collections::HashMap;

use super::text::{Line, Text};

/// The tokens in scope, as numbers. A slot is an index into it.
pub type Scope = Vec<i64>;

/// Stands in a scope for a token that is not a whole number. It is less than any length or bound.
pub const NOT_A_NUMBER: i64 = i64::MIN;

/// Adds `tokens` to `scope`.
pub fn extend_scope(scope: &mut Scope, tokens: &[&str]) {
    let value = |token: &&str| token.parse().unwrap_or(NOT_A_NUMBER);
    scope.extend(tokens.iter().map(value));
}

/// A length that is computed from the earlier tokens in some slots.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Linear {
        slot: usize,
        factor: i64,
        offset: i64,
    },
    Product(usize, usize),
    Sum(usize, usize),
    /// Two to the power of a token.
    Power(usize),
}

impl Size {
    /// The token in `slot`, as it is.
    pub fn token(slot: usize) -> Self {
        Self::linear(slot, 1, 0)
    }

    pub fn linear(slot: usize, factor: i64, offset: i64) -> Self {
        Self::Linear {
            slot,
            factor,
            offset,
        }
    }

    /// `None` unless it is a length.
    pub fn value(self, scope: &[i64]) -> Option<usize> {
        let at = |slot: usize| Some(scope[slot]).filter(|value| (0..1 << 30).contains(value));
        let value = match self {
            Self::Linear {
                slot,
                factor,
                offset,
            } => at(slot)? * factor + offset,
            Self::Product(one, other) => at(one)? * at(other)?,
            Self::Sum(one, other) => at(one)? + at(other)?,
            Self::Power(slot) => 1 << at(slot).filter(|&exponent| exponent < 30)?,
        };
        usize::try_from(value).ok()
    }

    /// The first and the last slot that it uses.
    pub fn slots(self) -> [usize; 2] {
        match self {
            Self::Linear { slot, .. } | Self::Power(slot) => [slot; 2],
            Self::Product(one, other) | Self::Sum(one, other) => [one, other],
        }
    }

    /// Whether it uses only the slots before `end`.
    pub fn is_before(self, end: usize) -> bool {
        self.slots()[1] < end
    }
}

/// The tokens of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Some single values, and then perhaps a list.
    Values { singles: usize, list: Option<Size> },
    /// Its first token says how many follow.
    Query,
    /// Any number of tokens.
    Free,
}

impl Shape {
    pub fn values(singles: usize, list: Option<Size>) -> Self {
        Self::Values { singles, list }
    }

    /// How many tokens it adds to the scope.
    pub fn singles(self) -> usize {
        match self {
            Self::Values { singles, .. } => singles,
            Self::Query | Self::Free => 0,
        }
    }

    /// The length of its list.
    pub fn list(self) -> Option<Size> {
        match self {
            Self::Values { list, .. } => list,
            Self::Query | Self::Free => None,
        }
    }
}

/// One line, or a block.
#[derive(Clone, PartialEq)]
pub enum Part {
    Line(Shape),
    Repeat { times: Size, shapes: Vec<Shape> },
}

/// How the parts are repeated over the whole input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

/// A position in an example.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub lines: &'a [Line<'a>],
    pub at: usize,
    pub scope: Scope,
    /// How often the frame repeats the parts, if the input says.
    rounds: Option<usize>,
}

/// A line of a layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub part: usize,
    /// Its index in the part's block.
    pub line: usize,
}

/// One line that was read.
pub struct Row<'a> {
    pub line: &'a Line<'a>,
    /// It includes the line's own tokens.
    pub scope: Scope,
    /// The number of its block, or else of its test, from 1.
    pub index: usize,
}

/// The lines that were read, by the line of the layout that read them.
pub type Rows<'a> = HashMap<Address, Vec<Row<'a>>>;

/// Is given each line that is read: its address, its `Row::index`, the line and the scope.
type Observer<'a, 'b> = dyn FnMut(Address, usize, &'a Line<'a>, &Scope) + 'b;

impl<'a> Cursor<'a> {
    /// At the start of the first round of `frame`.
    pub fn open(frame: Frame, text: &'a Text<'a>) -> Option<Self> {
        let mut cursor = Self {
            lines: &text.lines,
            at: 0,
            scope: Vec::new(),
            rounds: None,
        };
        match frame {
            Frame::Once => cursor.rounds = Some(1),
            Frame::Counted => {
                cursor.rounds = Some(text.first_line().parse().ok()?);
                cursor.at = 1;
            }
            Frame::Closed => (_, cursor.lines) = text.lines.split_last()?,
            Frame::ToEnd => {}
        }
        Some(cursor)
    }

    pub fn peek(&self) -> Option<&'a Line<'a>> {
        self.lines.get(self.at)
    }

    /// Moves past a line of `shape`. An empty list has no line.
    pub fn skip_line(&mut self, shape: Shape) -> Option<()> {
        if shape.singles() == 0
            && let Some(size) = shape.list()
            && size.value(&self.scope)? == 0
        {
            return Some(());
        }
        let line = self.peek()?;
        if let Shape::Values { singles, list } = shape {
            extend_scope(&mut self.scope, line.tokens.get(..singles)?);
            let length = list.map_or(Some(0), |size| size.value(&self.scope))?;
            if line.tokens.len() != singles + length {
                return None;
            }
        }
        self.at += 1;
        Some(())
    }

    pub fn skip_part(&mut self, part: &Part) -> Option<()> {
        self.read_part(part, 0, 0, &mut |_, _, _, _| ())
    }

    /// Reads the part with the index `number`, in the given `round` of the frame.
    fn read_part(
        &mut self,
        part: &Part,
        number: usize,
        round: usize,
        observe: &mut Observer<'a, '_>,
    ) -> Option<()> {
        let mut read_line = |cursor: &mut Self, shape, line, index| {
            let start = cursor.at;
            cursor.skip_line(shape)?;
            if cursor.at > start {
                let address = Address { part: number, line };
                observe(address, index, &cursor.lines[start], &cursor.scope);
            }
            Some(())
        };
        match part {
            Part::Line(shape) => read_line(self, *shape, 0, round),
            Part::Repeat { times, shapes } => {
                let times = times.value(&self.scope)?;
                if times > self.lines.len() {
                    return None;
                }
                let outer = self.scope.len();
                for index in 1..=times {
                    for (line, shape) in shapes.iter().enumerate() {
                        read_line(self, *shape, line, index)?;
                    }
                    self.scope.truncate(outer);
                }
                Some(())
            }
        }
    }
}

impl Layout {
    /// How often the frame repeats the parts, if the whole example fits.
    pub fn rounds(&self, text: &Text) -> Option<usize> {
        self.read(text, &mut |_, _, _, _| ())
    }

    /// The lines of each example, as far as it fits.
    pub fn rows<'a>(&self, texts: &'a [Text<'a>]) -> Rows<'a> {
        let mut rows = Rows::new();
        for text in texts {
            self.read(text, &mut |address, index, line, scope| {
                let scope = scope.clone();
                let row = Row { line, scope, index };
                rows.entry(address).or_default().push(row);
            });
        }
        rows
    }

    fn read<'a>(&self, text: &'a Text<'a>, observe: &mut Observer<'a, '_>) -> Option<usize> {
        let mut cursor = Cursor::open(self.frame, text)?;
        let rounds = cursor.rounds;
        let mut round = 0;
        while rounds.map_or(cursor.peek().is_some(), |rounds| round < rounds) {
            round += 1;
            cursor.scope.clear();
            let start = cursor.at;
            for (number, part) in self.parts.iter().enumerate() {
                cursor.read_part(part, number, round, observe)?;
            }
            if cursor.at == start {
                return None;
            }
        }
        if cursor.peek().is_some() {
            return None;
        }
        Some(round)
    }

    /// Whether the answers suggest that each round is an independent test.
    pub fn has_tests(&self, texts: &[Text]) -> bool {
        let has_several_parts = self.parts.len() > 1;
        let agrees = |text: &Text| match (self.rounds(text), text.answer) {
            (Some(rounds), Some(answer)) => {
                let divides = answer.lines % rounds.max(1) == 0;
                answer.lines >= rounds && (has_several_parts || answer.is_numbered || divides)
            }
            _ => has_several_parts,
        };
        self.frame != Frame::Once && texts.iter().all(agrees)
    }
}
