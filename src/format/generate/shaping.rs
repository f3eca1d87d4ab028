//! Lets a shape choose the generator's values. What the format forbids is drawn at random instead.

use super::patterns::Place;
use super::shape::Shape;
use super::state::{Generator, Style};
use crate::format::expression::{Expression, INDEX, Interval, Name};
use crate::format::graphs::Spine;
use crate::format::syntax::{Count, Edges, Field, Kind, Repeat};

impl<'a> Generator<'a> {
    pub fn shape(&self) -> Option<Shape> {
        Some(self.pattern.as_ref()?.shape)
    }

    /// Whether the shape still decides for `field`. It stops once its values have led to a dead end,
    /// since the next try has another size or style.
    fn follows_shape(&self, field: &Field) -> bool {
        self.size == self.first_size && self.styles.get(&field.location) != Some(&Style::Uniform)
    }

    /// The number in `range` that the shape wants for `field`, if it wants one.
    pub fn shaped_number(&mut self, field: &Field, range: Interval) -> Option<i128> {
        let pattern = self.pattern.as_mut()?;
        self.wish = pattern.number(field, range, self.place, &mut self.random);
        if !self.follows_shape(field) {
            return None;
        }
        Some(self.wish?.clamp(range.low, range.high))
    }

    /// Which of the first `letters` the shape wants at `place` in a word, if it wants one.
    pub fn shaped_letter(&mut self, field: &Field, letters: usize, place: Place) -> Option<usize> {
        let range = Interval::new(0, letters as i128 - 1);
        let pattern = self.pattern.as_ref()?;
        let letter = pattern.letter(range, place, &mut self.random)?;
        let is_followed = self.follows_shape(field);
        self.summary.add_wish(is_followed);
        if is_followed {
            Some(letter as usize)
        } else {
            None
        }
    }

    /// Notes a number that has been written, or the length of anything else, for the summary.
    pub fn note(&mut self, field: &Field, value: i128) {
        if self.pattern.is_none() {
            return;
        }
        let wish = self.wish.take();
        let is_parameter = self.place.is_none();
        if is_parameter {
            self.summary
                .add_parameter(field, value, self.values[INDEX] == 1);
        }
        match field.kind {
            Kind::Number { .. } if is_parameter => {}
            Kind::Number { decimals, .. } => {
                self.summary.add_value(value, decimals);
                if let Some(wish) = wish {
                    self.summary.add_wish((wish - value).abs() <= 1);
                }
            }
            Kind::Word { .. } => self.summary.add_word(),
            _ => self.summary.add_other_value(),
        }
    }

    /// How many tests the shape wants, if it says. Where the format has no limit
    /// on their number, many large ones may be far more than any jury writes.
    pub fn shaped_tests(&self, repeat: &Repeat) -> Option<u64> {
        let is_unlimited = matches!(repeat.count, Count::Until(_) | Count::UntilEnd);
        match self.shape()? {
            Shape::OneTest => Some(1),
            Shape::ManyTests => Some(u64::MAX),
            Shape::Uniform => None,
            _ if is_unlimited => Some(1),
            _ => None,
        }
    }

    /// The tree that the shape wants in a graph, if it wants one.
    pub fn shaped_spine(&self) -> Option<Spine> {
        Some(match self.shape()? {
            Shape::Uniform => return None,
            Shape::Path => Spine::Path,
            Shape::Star => Spine::Star,
            Shape::DeepTree => Spine::Deep,
            _ => Spine::Random,
        })
    }

    /// The part of `range` that the shape wants for `name`, if that counts the edges or the vertices.
    pub fn shaped_graph_size(&self, name: Name, range: Interval, edges: &Edges) -> Interval {
        let this = Expression::Name(name);
        let wanted = match self.shape() {
            _ if self.size != self.first_size => return range,
            Some(shape) if shape.is_graph() && edges.count == this => {
                edges.vertices.value(&self.values) - 1
            }
            Some(Shape::Densest)
                if edges.vertices == this && !edges.count.names().contains(&name) =>
            {
                let most_edges = edges.count.extent(&self.format.ranges).high.max(0);
                (2 * most_edges).isqrt() + 1
            }
            _ => return range,
        };
        let wanted = wanted.clamp(range.low, range.high);
        Interval::new(wanted, wanted)
    }
}
