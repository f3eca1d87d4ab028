//! The layout of an input: how many lines and tokens it has, whatever the values are.

use std::collections::HashMap;

use super::text::{Line, Text};
use crate::format::expression::{Expression, HUGE, INDEX, Name};

/// In hundredths of a line.
pub type Cost = usize;

/// `index`, and then the tokens in scope, as numbers. A slot is an index into it.
pub type Scope = Vec<i128>;

/// Stands in a scope for a token that is not a whole number. It is less than any length or bound.
pub const NOT_A_NUMBER: i128 = -HUGE;

/// Adds `tokens` to `scope`.
pub fn extend_scope(scope: &mut Scope, tokens: &[&str]) {
    let value = |token: &&str| token.parse::<i64>().map_or(NOT_A_NUMBER, i128::from);
    scope.extend(tokens.iter().map(value));
}

/// A length or a count. Its names are slots.
pub type Size = Expression;

/// The value of `size`, if it can be a length.
pub fn length_of(size: &Size, scope: &[i128]) -> Option<usize> {
    Some(u32::try_from(size.value(scope)).ok()? as usize)
}

/// Whether two sizes are the same, however they are written.
pub fn are_equal(one: &Size, other: &Size) -> bool {
    let probe = |size: &Size| {
        let value = |name: Name| {
            Some(Expression::Number(
                (name * name * 6 + name * 4 + 10) as i128,
            ))
        };
        size.substitute(&value).map(|it| it.value(&[]))
    };
    one == other || probe(one) == probe(other)
}

/// The tokens of a line.
#[derive(Clone, PartialEq)]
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
    pub fn singles(&self) -> usize {
        match self {
            Self::Values { singles, .. } => *singles,
            Self::Query | Self::Free => 0,
        }
    }

    /// The length of its list.
    pub fn list(&self) -> Option<&Size> {
        match self {
            Self::Values { list, .. } => list.as_ref(),
            Self::Query | Self::Free => None,
        }
    }
}

/// Whether `lines` are of a few kinds, each known by its first token. If queries `are_expected`,
/// no kind needs to be repeated.
pub fn are_queries<'a>(lines: impl Iterator<Item = &'a Line<'a>>, are_expected: bool) -> bool {
    let mut widths = HashMap::new();
    let mut count = 0;
    for line in lines {
        let tag = line.tokens[0];
        let width = line.tokens.len();
        let is_tag = tag.parse::<f64>().map_or(true, |tag| {
            (0.0..=4.0).contains(&tag) || (are_expected && tag < 10.0)
        });
        let usual_width = *widths.entry(tag).or_insert(width);
        if !is_tag || width > 7 || width != usual_width || widths.len() > 6 {
            return false;
        }
        count += 1;
    }
    // Two kinds such as `1 x` and `2 l r` are usual. With a third, the tag is a length.
    let is_length = |(tag, width): (&&str, &usize)| tag.parse() == Ok(width - 1);
    let are_lists = widths.iter().all(is_length) && widths.values().any(|&width| width > 3);
    let are_words = widths.values().all(|&width| width == 1);
    are_expected || (count > widths.len() && !are_lists && !are_words)
}

/// One line, or a block.
#[derive(Clone, PartialEq)]
pub enum Part {
    Line(Shape),
    Repeat { times: Size, shapes: Vec<Shape> },
}

impl Part {
    pub fn shapes(&self) -> &[Shape] {
        match self {
            Self::Line(shape) => std::slice::from_ref(shape),
            Self::Repeat { shapes, .. } => shapes,
        }
    }

    pub fn times(&self) -> Option<&Size> {
        match self {
            Self::Line(_) => None,
            Self::Repeat { times, .. } => Some(times),
        }
    }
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
#[derive(Clone, PartialEq)]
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
    /// It includes the line's own tokens. Its `index` counts the block, or else the test.
    pub scope: Scope,
}

/// The lines that were read, by the line of the layout that read them.
pub type Rows<'a> = HashMap<Address, Vec<Row<'a>>>;

/// Is given each line that is read: its address, the line and the scope.
type Observer<'a, 'b> = dyn FnMut(Address, &'a Line<'a>, &Scope) + 'b;

impl<'a> Cursor<'a> {
    /// At the start of the first round of `frame`.
    pub fn open(frame: Frame, text: &'a Text<'a>) -> Option<Self> {
        let mut cursor = Self {
            lines: &text.lines,
            at: 0,
            scope: vec![1],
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
    pub fn skip_line(&mut self, shape: &Shape) -> Option<()> {
        if shape.singles() == 0
            && let Some(size) = shape.list()
            && length_of(size, &self.scope)? == 0
        {
            return Some(());
        }
        let line = self.peek()?;
        if let Shape::Values { singles, list } = shape {
            extend_scope(&mut self.scope, line.tokens.get(..*singles)?);
            let length = list
                .as_ref()
                .map_or(Some(0), |size| length_of(size, &self.scope))?;
            if line.tokens.len() != singles + length {
                return None;
            }
        }
        self.at += 1;
        Some(())
    }

    /// Reads the part with the index `number`.
    pub fn read_part(
        &mut self,
        part: &Part,
        number: usize,
        observe: &mut Observer<'a, '_>,
    ) -> Option<()> {
        let mut read_line = |cursor: &mut Self, shape, line| {
            let start = cursor.at;
            cursor.skip_line(shape)?;
            if cursor.at > start {
                let address = Address { part: number, line };
                observe(address, &cursor.lines[start], &cursor.scope);
            }
            Some(())
        };
        match part {
            Part::Line(shape) => read_line(self, shape, 0),
            Part::Repeat { times, shapes } => {
                let times = length_of(times, &self.scope)?;
                if times > self.lines.len() {
                    return None;
                }
                let outer = self.scope.len();
                let round = self.scope[INDEX];
                for index in 1..=times {
                    self.scope[INDEX] = index as i128;
                    for (line, shape) in shapes.iter().enumerate() {
                        read_line(self, shape, line)?;
                    }
                    self.scope.truncate(outer);
                }
                self.scope[INDEX] = round;
                Some(())
            }
        }
    }
}

impl Layout {
    /// How often the frame repeats the parts, if the whole example fits.
    pub fn rounds(&self, text: &Text) -> Option<usize> {
        self.read(text, &mut |_, _, _| ())
    }

    /// The lines of each example, as far as it fits.
    pub fn rows<'a>(&self, texts: &'a [Text<'a>]) -> Rows<'a> {
        let mut rows = Rows::new();
        for text in texts {
            self.read(text, &mut |address, line, scope| {
                let scope = scope.clone();
                let row = Row { line, scope };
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
            cursor.scope = vec![round as i128];
            let start = cursor.at;
            for (number, part) in self.parts.iter().enumerate() {
                cursor.read_part(part, number, observe)?;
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

    /// False if the rest of a short example has too few places at which another test could start
    /// with these parts. `first` is where they end in the first test.
    pub fn may_repeat(&self, first: &Cursor) -> bool {
        const SHORT: usize = 300;
        if self.frame != Frame::Counted || first.lines.len() > SHORT {
            return true;
        }
        let starts_test = |&at: &usize| {
            let mut cursor = Cursor {
                at,
                scope: vec![1],
                ..*first
            };
            self.parts
                .iter()
                .all(|part| cursor.read_part(part, 0, &mut |_, _, _| ()).is_some())
        };
        let others = first.rounds.unwrap_or(1).saturating_sub(1);
        (first.at..first.lines.len())
            .filter(starts_test)
            .take(others)
            .count()
            == others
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
