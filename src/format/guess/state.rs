//! A partial layout in the search: which parts may come next, and what each costs.

use std::collections::HashMap;

use super::layout::{Cursor, Frame, Layout, Part, Shape, Size, extend_scope};
use super::text::Text;

/// A line with more single values than this is not a header.
const MAX_SINGLES: usize = 12;
/// Only sizes that cost less than this are tried in a block of two lines.
const CHEAP: Cost = 40;

/// In hundredths of a line.
pub type Cost = usize;

pub struct State<'a> {
    pub layout: Layout,
    /// Each example's position in the first round of the frame.
    pub cursors: Vec<Cursor<'a>>,
    /// The part that each token in scope came from.
    origins: Vec<usize>,
    pub is_final: bool,
}

impl<'a> State<'a> {
    /// `None` if some example cannot have `frame`.
    pub fn start(frame: Frame, texts: &'a [Text<'a>]) -> Option<Self> {
        let cursors = texts.iter().map(|text| Cursor::open(frame, text));
        let parts = Vec::new();
        Some(Self {
            layout: Layout { frame, parts },
            cursors: cursors.collect::<Option<_>>()?,
            origins: Vec::new(),
            is_final: false,
        })
    }

    /// The same layout, as a result of the search.
    pub fn finished(&self) -> Self {
        Self {
            layout: self.layout.clone(),
            cursors: Vec::new(),
            origins: Vec::new(),
            is_final: true,
        }
    }

    /// `None` if `part` does not fit, or reads nothing.
    pub fn after(&self, part: Part) -> Option<Self> {
        let mut cursors = self.cursors.clone();
        for cursor in &mut cursors {
            cursor.skip_part(&part)?;
        }
        let mut next = Self {
            layout: self.layout.clone(),
            cursors,
            origins: self.origins.clone(),
            is_final: false,
        };
        if next.lines_read() == self.lines_read() {
            return None;
        }
        let slots = next.cursors[0].scope.len();
        next.origins.resize(slots, self.layout.parts.len());
        next.layout.parts.push(part);
        Some(next)
    }

    pub fn lines_read(&self) -> usize {
        self.cursors.iter().map(|cursor| cursor.at).sum()
    }

    /// What may come next.
    pub fn next_parts(&self) -> Vec<(Cost, Part)> {
        let sizes = self.sizes();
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
        for &(cost, times) in &sizes {
            if !self.cursors.iter().all(|cursor| has_room(cursor, times)) {
                continue;
            }
            let mut bodies = self.block_bodies(times, cost < CHEAP, &sizes);
            if self.are_queries(times) {
                bodies.push((435, vec![Shape::Query]));
            }
            if is_text {
                bodies.push((750, vec![Shape::Free]));
            }
            for (more, shapes) in bodies {
                parts.push((cost + more, Part::Repeat { times, shapes }));
            }
        }
        parts
    }

    /// The lengths that the tokens in scope could give.
    fn sizes(&self) -> Vec<(Cost, Size)> {
        let is_small = |slot: usize, cursor: &Cursor| {
            (0..=cursor.lines.len().max(1 << 20) as i64).contains(&cursor.scope[slot])
        };
        let slots: Vec<usize> = (0..self.origins.len())
            .filter(|&slot| self.cursors.iter().all(|cursor| is_small(slot, cursor)))
            .collect();
        let mut sizes = Vec::new();
        for (at, &slot) in slots.iter().enumerate() {
            let cost = self.slot_cost(slot);
            sizes.extend([
                (cost, Size::token(slot)),
                (cost + 40, Size::linear(slot, 1, -1)),
                (cost + 70, Size::linear(slot, 1, 1)),
                (cost + 70, Size::linear(slot, 2, 0)),
                (cost + 120, Size::linear(slot, 2, -1)),
                (cost + 130, Size::linear(slot, 2, 1)),
                (cost + 120, Size::linear(slot, 3, 0)),
                (cost + 150, Size::linear(slot, 2, -2)),
                (cost + 150, Size::Power(slot)),
            ]);
            for &other in &slots[at + 1..] {
                sizes.push((cost + 160, Size::Product(slot, other)));
                sizes.push((cost + 160, Size::Sum(slot, other)));
            }
        }
        sizes
    }

    /// A token that is nearer, or still unused, is likelier to be a length.
    fn slot_cost(&self, slot: usize) -> Cost {
        let mut used = self.layout.parts.iter().filter_map(|part| match part {
            Part::Line(shape) => shape.list(),
            Part::Repeat { times, .. } => Some(*times),
        });
        let is_used = used.any(|size| size.slots().contains(&slot));
        let distance = self.layout.parts.len() - self.origins[slot];
        4 * distance + slot + if is_used { 20 } else { 0 }
    }

    /// The examples in which a block that is repeated `times` is not empty.
    fn entering(&self, times: Size) -> impl Iterator<Item = &Cursor<'a>> {
        let enters = move |cursor: &&Cursor| times.value(&cursor.scope) != Some(0);
        self.cursors.iter().filter(enters)
    }

    /// The lines that a block may have, if it is repeated `times`.
    fn block_bodies(
        &self,
        times: Size,
        may_have_two: bool,
        sizes: &[(Cost, Size)],
    ) -> Vec<(Cost, Vec<Shape>)> {
        let Some(cursor) = self.entering(times).next() else {
            return Vec::new();
        };
        let mut bodies = Vec::new();
        for (mut cost, first) in next_shapes(cursor, sizes) {
            if self.is_narrow_list(first, times) {
                cost += 150;
            }
            bodies.push((100 + cost, vec![first]));
            if may_have_two {
                for (more, second) in second_shapes(cursor, first, sizes) {
                    bodies.push((250 + cost + more, vec![first, second]));
                }
            }
        }
        bodies
    }

    /// Whether rows of `shape` would be lists that all have the same short length. Those are
    /// likelier to be separate fields.
    fn is_narrow_list(&self, shape: Shape, times: Size) -> bool {
        let (0, Some(length)) = (shape.singles(), shape.list()) else {
            return false;
        };
        let [rows, _] = times.slots();
        let is_grid = times == Size::token(rows) && length == Size::token(rows + 1);
        let longest = if is_grid { 3 } else { 4 };
        let mut lengths = self
            .entering(times)
            .map(|cursor| length.value(&cursor.scope));
        let first = lengths.next().flatten();
        first <= Some(longest) && lengths.all(|other| other == first)
    }

    /// Whether the next `times` lines are of a few kinds, each known by its first token.
    fn are_queries(&self, times: Size) -> bool {
        let mut widths = HashMap::new();
        let mut count = 0;
        for cursor in &self.cursors {
            let times = times.value(&cursor.scope).unwrap_or(0);
            for line in cursor.lines[cursor.at..].iter().take(times) {
                let tag = line.tokens[0];
                let width = line.tokens.len();
                let is_tag = tag.len() == 1 || tag.parse::<i64>().is_err();
                let usual_width = *widths.entry(tag).or_insert(width);
                if !is_tag || width > 7 || width != usual_width || widths.len() > 6 {
                    return false;
                }
                count += 1;
            }
        }
        let is_large_number = |tag: &&str| tag.parse::<u8>().is_ok_and(|tag| tag > 4);
        count > widths.len() && !widths.keys().any(is_large_number)
    }
}

/// Whether some token of the next line starts with a letter.
fn is_at_words(cursor: &Cursor) -> bool {
    let is_word = |token: &&str| token.starts_with(char::is_alphabetic);
    cursor
        .peek()
        .is_some_and(|line| line.tokens.iter().any(is_word))
}

/// Whether enough lines are left for a block that is repeated `times`.
fn has_room(cursor: &Cursor, times: Size) -> bool {
    let times = times.value(&cursor.scope);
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
        let mut try_list = |cost: Cost, size: Size| {
            if let Some(length) = size.value(&scope)
                && (singles + length == width || singles + length == 0)
            {
                shapes.push((195 + cost, Shape::values(singles, Some(size))));
            }
        };
        for slot in cursor.scope.len()..scope.len() {
            try_list(100 + 45 * singles, Size::token(slot));
        }
        if singles > 0 {
            try_list(200 + 45 * singles, Size::linear(scope.len() - 1, 2, 0));
        }
        if singles < 2 {
            for &(cost, size) in sizes {
                try_list(cost + 200 * singles, size);
            }
        }
    }
    shapes
}

/// The shapes that the second line of a block may have, after a line of the shape `first`.
fn second_shapes(cursor: &Cursor, first: Shape, sizes: &[(Cost, Size)]) -> Vec<(Cost, Shape)> {
    let mut after = cursor.clone();
    if after.skip_line(first).is_none() {
        return Vec::new();
    }
    let cheap = sizes.iter().copied().filter(|(cost, _)| *cost < CHEAP);
    let own = (cursor.scope.len()..after.scope.len()).map(|slot| (0, Size::token(slot)));
    next_shapes(&after, &Vec::from_iter(cheap.chain(own)))
}
