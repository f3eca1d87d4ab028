//! A partial layout in the search: which parts may come next, and what each costs.

use super::clues::{self, CONFLICT, Found, Naming, Token};
use super::layout::{
    Cost, Cursor, Frame, Layout, Part, Row, Shape, Size, are_equal, are_queries, extend_scope,
    length_of,
};
use super::text::Text;
use crate::format::expression::{Expression, INDEX, Operator};
use crate::format::statement::Statement;

/// A line with more single values than this is not a header.
const MAX_SINGLES: usize = 12;
/// Only sizes that cost less than this are tried in a block of two lines.
const CHEAP: Cost = 40;

/// The cost of a part that has no line in the first test.
const UNSEEN: Cost = 150;
const MAX_UNSEEN: usize = 2;
/// So many rows of each example are compared with the statement.
const ROWS_TO_MATCH: usize = 3;

#[derive(Clone)]
pub struct State<'a> {
    pub layout: Layout,
    pub naming: Naming,
    /// Each example's position in the first round of the frame.
    pub cursors: Vec<Cursor<'a>>,
    /// The part that each token in scope came from.
    origins: Vec<usize>,
    /// How many parts have no line in the first test.
    unseen: usize,
    pub is_final: bool,
}

impl<'a> State<'a> {
    /// `None` if some example cannot have `frame`.
    pub fn start(frame: Frame, texts: &'a [Text<'a>], statement: &Statement) -> Option<Self> {
        let cursors = texts.iter().map(|text| Cursor::open(frame, text));
        let parts = Vec::new();
        Some(Self {
            layout: Layout { frame, parts },
            naming: match frame {
                Frame::Counted => Naming::of_counted(statement),
                _ => Naming::default(),
            },
            cursors: cursors.collect::<Option<_>>()?,
            origins: vec![0],
            unseen: 0,
            is_final: false,
        })
    }

    /// The same layout, as a result of the search.
    pub fn finished(&self) -> Self {
        Self {
            is_final: true,
            ..self.clone()
        }
    }

    /// The states after `part`, each with the cost of its disagreement with the statement. There
    /// are none if `part` does not fit.
    pub fn after(&self, part: Part, statement: &Statement) -> Vec<(Cost, Self)> {
        let mut cursors = self.cursors.clone();
        let mut rows: [Vec<Row>; 2] = Default::default();
        for cursor in &mut cursors {
            let mut wanted = if statement.items.is_empty() {
                0
            } else {
                ROWS_TO_MATCH
            };
            let fits = cursor.read_part(&part, 0, &mut |address, line, scope| {
                if wanted > 0 {
                    wanted -= 1;
                    rows[address.line].push(Row {
                        line,
                        scope: scope.clone(),
                    });
                }
            });
            if fits.is_none() {
                return Vec::new();
            }
        }
        // The first test may be too small to have this part.
        let is_empty = cursors.iter().map(|cursor| cursor.at).sum::<usize>() == self.lines_read();
        if is_empty && !self.may_be_unseen(&part) {
            return Vec::new();
        }
        let unseen = if is_empty { UNSEEN } else { 0 };
        let namings = self.name_fields(&part, &rows, statement);
        let mut next = Self {
            layout: self.layout.clone(),
            naming: Naming::default(),
            cursors,
            origins: self.origins.clone(),
            unseen: self.unseen + usize::from(is_empty),
            is_final: false,
        };
        let slots = next.cursors[0].scope.len();
        next.origins.resize(slots, self.layout.parts.len());
        next.layout.parts.push(part);
        let copies = std::iter::repeat_n(next, namings.len());
        let named = |((cost, mut naming), state): ((Cost, Naming), Self)| {
            naming.slots.truncate(slots - 1);
            (cost + unseen, Self { naming, ..state })
        };
        namings.into_iter().zip(copies).map(named).collect()
    }

    /// Whether `part` may have no line in the first test, since its size is `m` or `n - 1`.
    fn may_be_unseen(&self, part: &Part) -> bool {
        let size = part.times().or(part.shapes()[0].list());
        let is_plain = |size: &Size| {
            [0, 1]
                .iter()
                .any(|&it| matches!(size.clone().plus(it), Expression::Name(_)))
        };
        self.layout.frame == Frame::Counted
            && self.unseen < MAX_UNSEEN
            && size.is_some_and(is_plain)
    }

    /// The ways to name the fields of `part`, whose lines have these first `rows`.
    fn name_fields(
        &self,
        part: &Part,
        rows: &[Vec<Row>],
        statement: &Statement,
    ) -> Vec<(Cost, Naming)> {
        let mut namings = vec![(0, self.naming.clone())];
        let times = part.times();
        for (shape, rows) in part.shapes().iter().zip(rows) {
            if let (Shape::Query, Some(times)) = (shape, times) {
                namings[0].0 += namings[0].1.take_queries(statement, times);
                continue;
            }
            let has_rest = shape.list().is_some() || *shape == Shape::Free;
            for column in 0..shape.singles() + usize::from(has_rest) {
                let tokens = Vec::from_iter(rows.iter().filter_map(|row| {
                    let text = row.line.tokens.get(column)?;
                    Some(Token {
                        text,
                        scope: &row.scope,
                    })
                }));
                let field = Found {
                    column,
                    length: if column == shape.singles() {
                        shape.list()
                    } else {
                        None
                    },
                    times,
                    tokens: &tokens,
                };
                namings = clues::extend(namings, field, statement);
            }
            if *shape == Shape::Free {
                for (cost, naming) in &mut namings {
                    naming.slots.pop();
                    *cost += if statement.items.is_empty() {
                        0
                    } else {
                        CONFLICT
                    };
                }
            }
        }
        namings
    }

    pub fn lines_read(&self) -> usize {
        self.cursors.iter().map(|cursor| cursor.at).sum()
    }

    /// What may come next.
    pub fn next_parts(&self, statement: &Statement) -> Vec<(Cost, Part)> {
        let mut sizes = self.sizes();
        let mut by_index = self.sizes_by_index();
        for stated in self.naming.sizes(statement) {
            let known = if stated.names().contains(&INDEX) {
                &mut by_index
            } else {
                &mut sizes
            };
            // The known form is the shorter one.
            let twin = known.iter().position(|(_, size)| are_equal(size, &stated));
            let stated = twin.map_or(stated, |at| known.remove(at).1);
            let is_used = self
                .layout
                .parts
                .iter()
                .any(|part| part.times() == Some(&stated));
            known.push((if is_used { 30 } else { 0 }, stated));
        }
        let row_sizes = [sizes.clone(), by_index].concat();
        let mut parts = Vec::new();
        if let Some(cursor) = self.cursors.iter().find(|cursor| cursor.peek().is_some()) {
            for (cost, shape) in next_shapes(cursor, &sizes) {
                // Outside a block, two values after a 2 are likelier to be a list.
                let discount = if shape.singles() == 0 { 20 } else { 0 };
                parts.push((cost - discount, Part::Line(shape)));
            }
        }
        // Alone in a frame, a free line would fit anything.
        let free_line = Part::Line(Shape::Free);
        let is_text = self.cursors.iter().all(is_at_words);
        if is_text {
            parts.push((650, free_line));
        } else if self.layout.frame == Frame::Once && !self.layout.parts.contains(&free_line) {
            parts.push((1200, free_line));
        }
        for (cost, times) in &sizes {
            if !self.cursors.iter().all(|cursor| has_room(cursor, times)) {
                continue;
            }
            let mut bodies = self.block_bodies(times, *cost < CHEAP, &row_sizes);
            if self.are_queries(times, statement) {
                bodies.push((435, vec![Shape::Query]));
            }
            if is_text {
                bodies.push((750, vec![Shape::Free]));
            }
            for (more, shapes) in bodies {
                let times = times.clone();
                parts.push((cost + more, Part::Repeat { times, shapes }));
            }
        }
        parts
    }

    /// The slots whose tokens are small enough to be lengths.
    fn small_slots(&self) -> Vec<usize> {
        let is_small = |slot: usize, cursor: &Cursor| {
            (0..=cursor.lines.len().max(1 << 20) as i128).contains(&cursor.scope[slot])
        };
        (1..self.origins.len())
            .filter(|&slot| self.cursors.iter().all(|cursor| is_small(slot, cursor)))
            .collect()
    }

    /// The lengths that the tokens in scope could give.
    fn sizes(&self) -> Vec<(Cost, Size)> {
        let slots = self.small_slots();
        let mut sizes = Vec::new();
        for (at, &slot) in slots.iter().enumerate() {
            let cost = self.slot_cost(slot);
            let token = || Expression::Name(slot);
            let power = Expression::Number(2).with(Operator::Power, token());
            sizes.extend([
                (cost, token()),
                (cost + 40, token().plus(-1)),
                (cost + 70, token().plus(1)),
                (cost + 70, multiple(2, slot)),
                (cost + 120, multiple(2, slot).plus(-1)),
                (cost + 130, multiple(2, slot).plus(1)),
                (cost + 120, multiple(3, slot)),
                (cost + 150, multiple(2, slot).plus(-2)),
                (cost + 150, power.clone()),
                (cost + 190, power.plus(-1)),
            ]);
            for &other in &slots[at + 1..] {
                for operator in [Operator::Multiply, Operator::Add] {
                    sizes.push((cost + 160, token().with(operator, Expression::Name(other))));
                }
            }
        }
        sizes
    }

    /// The lengths that the rows of a triangle could have.
    fn sizes_by_index(&self) -> Vec<(Cost, Size)> {
        let index = || Expression::Name(INDEX);
        let mut sizes = vec![(150, index()), (200, index().plus(1))];
        for slot in self.small_slots() {
            let falling = Expression::Name(slot).with(Operator::Subtract, index());
            let cost = self.slot_cost(slot) + 150;
            sizes.extend([(cost, falling.clone()), (cost, falling.plus(1))]);
        }
        sizes
    }

    /// A token that is nearer, or still unused, is likelier to be a length.
    fn slot_cost(&self, slot: usize) -> Cost {
        let mut used = self.layout.parts.iter().filter_map(|part| match part {
            Part::Line(shape) => shape.list(),
            Part::Repeat { times, .. } => Some(times),
        });
        let is_used = used.any(|size| size.names().contains(&slot));
        let distance = self.layout.parts.len() - self.origins[slot];
        4 * distance + slot - 1 + if is_used { 20 } else { 0 }
    }

    /// The examples in which a block that is repeated `times` is not empty.
    fn entering(&self, times: &Size) -> impl Iterator<Item = &Cursor<'a>> {
        let enters = move |cursor: &&Cursor| length_of(times, &cursor.scope) != Some(0);
        self.cursors.iter().filter(enters)
    }

    /// The lines that a block may have, if it is repeated `times`.
    fn block_bodies(
        &self,
        times: &Size,
        may_have_two: bool,
        sizes: &[(Cost, Size)],
    ) -> Vec<(Cost, Vec<Shape>)> {
        let Some(cursor) = self.entering(times).next() else {
            let widths = (1..=4).map(|width| (200 + 45 * width, Shape::values(width, None)));
            let shapes = widths.chain([(435, Shape::Query)]);
            return shapes.map(|(cost, shape)| (cost, vec![shape])).collect();
        };
        let mut bodies = Vec::new();
        for (mut cost, first) in next_shapes(cursor, sizes) {
            if self.is_narrow_list(&first, times) {
                cost += 150;
            }
            bodies.push((100 + cost, vec![first.clone()]));
            if may_have_two {
                for (more, second) in second_shapes(cursor, &first, sizes) {
                    bodies.push((250 + cost + more, vec![first.clone(), second]));
                }
            }
        }
        bodies
    }

    /// Whether rows of `shape` would be lists that all have the same short length. Those are
    /// likelier to be separate fields.
    fn is_narrow_list(&self, shape: &Shape, times: &Size) -> bool {
        let (0, Some(length)) = (shape.singles(), shape.list()) else {
            return false;
        };
        if length.names().contains(&INDEX) {
            return false;
        }
        let is_grid =
            matches!(times, Expression::Name(rows) if *length == Expression::Name(rows + 1));
        let longest = if is_grid { 3 } else { 4 };
        let mut lengths = self
            .entering(times)
            .map(|cursor| length_of(length, &cursor.scope));
        let first = lengths.next().flatten();
        first <= Some(longest) && lengths.all(|other| other == first)
    }

    /// Whether the next `times` lines may be queries. One test may be too short to show that.
    fn are_queries(&self, times: &Size, statement: &Statement) -> bool {
        let lines = self.cursors.iter().flat_map(|cursor| {
            let times = length_of(times, &cursor.scope).unwrap_or(0);
            cursor.lines[cursor.at..].iter().take(times)
        });
        are_queries(lines, statement.may_have_queries())
    }
}

fn multiple(factor: i128, slot: usize) -> Size {
    Expression::Number(factor).with(Operator::Multiply, Expression::Name(slot))
}

/// Whether some token of the next line starts with a letter.
fn is_at_words(cursor: &Cursor) -> bool {
    let is_word = |token: &&str| token.starts_with(char::is_alphabetic);
    cursor
        .peek()
        .is_some_and(|line| line.tokens.iter().any(is_word))
}

/// Whether enough lines are left for a block that is repeated `times`.
fn has_room(cursor: &Cursor, times: &Size) -> bool {
    let times = length_of(times, &cursor.scope);
    times.is_some_and(|times| times <= cursor.lines.len() - cursor.at)
}

/// The shapes that the next line may have.
fn next_shapes(cursor: &Cursor, sizes: &[(Cost, Size)]) -> Vec<(Cost, Shape)> {
    let Some(line) = cursor.peek() else {
        return Vec::new();
    };
    let width = line.tokens.len();
    let mut shapes = Vec::new();
    if width <= MAX_SINGLES {
        shapes.push((100 + 45 * width, Shape::values(width, None)));
    }
    for singles in 0..=width.min(3) {
        let mut scope = cursor.scope.clone();
        extend_scope(&mut scope, &line.tokens[..singles]);
        let mut try_list = |cost: Cost, size: &Size| {
            if let Some(length) = length_of(size, &scope)
                && (singles + length == width || singles + length == 0)
            {
                shapes.push((195 + cost, Shape::values(singles, Some(size.clone()))));
            }
        };
        for slot in cursor.scope.len()..scope.len() {
            try_list(100 + 45 * singles, &Expression::Name(slot));
        }
        if singles > 0 {
            try_list(200 + 45 * singles, &multiple(2, scope.len() - 1));
        }
        if singles < 2 {
            for (cost, size) in sizes {
                try_list(cost + 200 * singles, size);
            }
        }
    }
    shapes
}

/// The shapes that the second line of a block may have, after a line of the shape `first`.
fn second_shapes(cursor: &Cursor, first: &Shape, sizes: &[(Cost, Size)]) -> Vec<(Cost, Shape)> {
    let mut after = cursor.clone();
    if after.skip_line(first).is_none() {
        return Vec::new();
    }
    let cheap = sizes.iter().filter(|(cost, _)| *cost < CHEAP).cloned();
    let own = (cursor.scope.len()..after.scope.len()).map(|slot| (0, Expression::Name(slot)));
    next_shapes(&after, &Vec::from_iter(cheap.chain(own)))
}
