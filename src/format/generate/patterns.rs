//! The value that a shape wants in each place.

use std::collections::HashMap;

use fastrand::Rng;

use super::collisions::{for_dict, for_unordered_map};
use super::roles::{Part, Roles};
use super::shape::Shape;
use crate::format::expression::Interval;
use crate::format::syntax::{Field, Format, Kind, Location};

/// A position in a list, a block or a word.
#[derive(Clone, Copy)]
pub struct Place {
    /// From 0.
    pub index: i128,
    pub count: i128,
}

/// A shape, applied to one format.
pub struct Pattern<'a> {
    pub shape: Shape,
    pub roles: Roles<'a>,
    /// The largest prime up to each bound.
    primes: HashMap<i128, i128>,
    /// The colliding keys of each field, for its present list or block.
    keys: HashMap<Location, Vec<i128>>,
    /// The range of the first end of the last edge.
    vertices: Interval,
}

impl<'a> Pattern<'a> {
    pub fn new(format: &'a Format, shape: Shape) -> Self {
        Self {
            shape,
            roles: Roles::of(format),
            primes: HashMap::new(),
            keys: HashMap::new(),
            vertices: Interval::new(1, 1),
        }
    }

    /// The number for `field`, which may lie outside `range`. `None` if any will do.
    /// A value has a `place`, and a parameter has none.
    pub fn number(
        &mut self,
        field: &Field,
        range: Interval,
        place: Option<Place>,
        random: &mut Rng,
    ) -> Option<i128> {
        let part = self.roles.at(field.location)?;
        match (self.shape, place) {
            (Shape::Uniform, _) => None,
            (Shape::Smallest, _) => Some(range.low),
            (Shape::ManyTests, _) if part.is_length => Some(range.low),
            (Shape::WidestRanges, _) if part.starts_range => Some(range.low),
            (Shape::Primes, _) if may_be_factorised(part) => Some(self.prime_up_to(range.high)),
            (shape, None) => Some(parameter(shape, part, range, random)),
            (_, Some(_)) if part.is_length => Some(range.high),
            (Shape::MapCollisions | Shape::DictCollisions, Some(place)) => {
                self.key(field, range, place)
            }
            (shape, Some(place)) if shape.is_graph() => {
                in_graph(shape, part, range, place, &mut self.vertices, random)
            }
            // Sorting would undo these.
            (Shape::Descending | Shape::Alternating, Some(_)) if field.is_sorted => None,
            (shape, Some(place)) if field.is_distinct => distinct_value(shape, range, place),
            (shape, Some(place)) => value(shape, range, place, random),
        }
    }

    /// Which of the characters in `range` a word has at `place`. `None` if any will do.
    pub fn letter(&self, range: Interval, place: Place, random: &mut Rng) -> Option<i128> {
        let first_two = Interval::new(range.low, range.high.min(range.low + 1));
        match self.shape {
            Shape::Smallest => Some(range.low),
            Shape::WidestRanges => None,
            Shape::Alternating | Shape::FewValues => value(self.shape, first_two, place, random),
            shape => value(shape, range, place, random),
        }
    }

    fn prime_up_to(&mut self, high: i128) -> i128 {
        let is_prime = |number: &u64| primal_check::miller_rabin(*number);
        let search = || {
            let start = u64::try_from(high.max(0)).unwrap_or(u64::MAX);
            (2..=start).rev().find(is_prime).map_or(high, i128::from)
        };
        *self.primes.entry(high).or_insert_with(search)
    }

    fn key(&mut self, field: &Field, range: Interval, place: Place) -> Option<i128> {
        if place.index == 0 {
            let keys = match field.kind {
                Kind::Number { decimals: 1.., .. } => Vec::new(),
                _ if self.shape == Shape::MapCollisions => for_unordered_map(range, place.count),
                _ => for_dict(range, place.count),
            };
            self.keys.insert(field.location, keys);
        }
        let keys = self.keys.get(&field.location)?;
        keys.get(place.index as usize).copied()
    }
}

/// Whether it is an integer of its own, and not a count or a position.
fn may_be_factorised(part: &Part) -> bool {
    let Kind::Number { range, decimals: 0 } = &part.field.kind else {
        return false;
    };
    !part.is_length && (!part.is_value || range.high.names().is_empty())
}

fn parameter(shape: Shape, part: &Part, range: Interval, random: &mut Rng) -> i128 {
    match shape {
        Shape::Small(location) if location == part.field.location => range.low,
        Shape::MediumParameters if !part.is_length || depends_on_another(part) => {
            let third = (range.high - range.low) / 3;
            random.i128(range.low + third..=range.high - third)
        }
        _ => range.high,
    }
}

fn depends_on_another(part: &Part) -> bool {
    !part.field.kind.names().is_empty()
}

fn value(shape: Shape, range: Interval, place: Place, random: &mut Rng) -> Option<i128> {
    let Interval { low, high } = range;
    Some(match shape {
        Shape::Highest | Shape::WidestRanges => high,
        Shape::Lowest => low,
        Shape::Equal => low.midpoint(high),
        Shape::Ascending => low + rise(range, place),
        Shape::Descending => high - rise(range, place),
        Shape::Alternating if place.index % 2 == 0 => low,
        Shape::Alternating => high,
        Shape::FewValues => {
            let start = 0.clamp(low, high);
            random.i128((start - 2).max(low)..=(start + 4).min(high))
        }
        _ => return None,
    })
}

/// As `value`, with no number twice.
fn distinct_value(shape: Shape, range: Interval, place: Place) -> Option<i128> {
    let Interval { low, high } = range;
    Some(match shape {
        Shape::Highest => high - (place.count - 1 - place.index),
        Shape::Lowest => low + place.index,
        Shape::Ascending => low + rise(range, place),
        Shape::Descending => high - rise(range, place),
        Shape::Alternating if place.index % 2 == 0 => low + place.index / 2,
        Shape::Alternating => high - place.index / 2,
        _ => return None,
    })
}

/// How far a value at `place` is from the start, if the values cross `range` in equal steps.
fn rise(range: Interval, place: Place) -> i128 {
    let values = range.high - range.low + 1;
    if values >= place.count {
        return values / place.count * place.index;
    }
    values * place.index / place.count
}

/// For edges that the format gives as plain rows or as a list of parents, and for their weights.
fn in_graph(
    shape: Shape,
    part: &Part,
    range: Interval,
    place: Place,
    vertices: &mut Interval,
    random: &mut Rng,
) -> Option<i128> {
    let Interval { low, high } = range;
    if part.is_parent() {
        return Some(match shape {
            Shape::Path => high,
            Shape::Star => low,
            _ => (high - random.i128(0..3)).max(low),
        });
    }
    let Some(end) = part.end_of_edge else {
        // The distances along a path overflow first.
        return if shape == Shape::Path {
            Some(high)
        } else {
            None
        };
    };
    // The range of the second end may depend on the first.
    if end == 0 {
        *vertices = range;
    }
    let newest = vertices.low + 1 + place.index % (vertices.high - vertices.low).max(1);
    Some(match shape {
        _ if end == 1 => newest,
        Shape::Path => newest - 1,
        Shape::Star => low,
        _ => (newest - random.i128(1..=3)).max(low),
    })
}
