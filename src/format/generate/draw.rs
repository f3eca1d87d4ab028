//! Random lengths and values.

use super::shape::{LARGEST_SIZE, Shape};
use super::state::{Generator, SMALL, Style};
use crate::format::expression::Interval;
use crate::format::syntax::Field;

impl Generator<'_> {
    /// A length in `range`. With the size, it grows by ones at first, and then exponentially.
    pub fn draw_length(&mut self, range: Interval) -> i128 {
        if self.shape() == Some(Shape::ManyTests) && self.size == self.first_size {
            return range.low;
        }
        let width = range.high - range.low;
        let most = match self.size {
            LARGEST_SIZE => return range.high,
            size @ ..=SMALL => f64::from(size - 1),
            size => {
                let exponent = f64::from(size - SMALL) / f64::from(LARGEST_SIZE - SMALL);
                10.0 * (width as f64 / 10.0).max(1.0).powf(exponent)
            }
        };
        let most = (most as i128).min(width);
        if self.random.u8(..3) == 0 {
            return range.low + most;
        }
        let is_large = self.size > 3 * SMALL && most > 10;
        let least = if is_large { most - most / 4 } else { 0 };
        range.low + self.random.i128(least..=most)
    }

    /// A field's style is drawn when it is first needed.
    pub fn style(&mut self, field: &Field) -> Style {
        use Style::{Extremes, Falling, Large, Medium, Rising, Small, Uniform};
        const EQUAL: Style = Style::Equal { first: None };
        if self.pattern.is_some() {
            return Style::Shaped;
        }
        let styles: &[Style] = if self.size <= SMALL {
            &[
                Small, Small, Small, Small, Small, Medium, EQUAL, Rising, Falling,
            ]
        } else {
            &[
                Small, Small, Medium, Medium, Uniform, Uniform, Uniform, Extremes, Large, EQUAL,
                Rising, Falling,
            ]
        };
        let draw = || styles[self.random.usize(..styles.len())];
        *self.styles.entry(field.location).or_insert_with(draw)
    }

    /// A number for `field`, in units of the last of its `decimals`.
    pub fn draw_number(&mut self, field: &Field, range: Interval, decimals: u32) -> i128 {
        if let Some(number) = self.shaped_number(field, range) {
            return number;
        }
        if self.format.length_name(field).is_some() {
            return self.draw_length(range);
        }
        // A small value is a few units of the last decimal, so all of them would be close to zero.
        if decimals > 0 && self.random.bool() {
            return self.random.i128(range.low..=range.high);
        }
        self.draw_value(field, range)
    }

    /// A value in the range, in the field's style.
    pub fn draw_value(&mut self, field: &Field, Interval { low, high }: Interval) -> i128 {
        let style = self.style(field);
        if let Style::Equal { first } = style
            && self.random.u8(..8) > 0
            && let Some(first) = first
        {
            return first.clamp(low, high);
        }
        let value = match style {
            Style::Medium => self.near_zero(low, high, self.size * self.size.min(SMALL)),
            _ if style == Style::Small || self.size <= SMALL => {
                self.near_zero(low, high, self.size.min(SMALL))
            }
            Style::Extremes => [low, high, low + 1, high - 1, 0][self.random.usize(..5)],
            Style::Large => high - self.random.i128(0..=2),
            _ => self.random.i128(low..=high),
        };
        if let Style::Equal { first: None } = style {
            let first = Some(value);
            self.styles.insert(field.location, Style::Equal { first });
        }
        value.clamp(low, high)
    }

    fn near_zero(&mut self, low: i128, high: i128, radius: u32) -> i128 {
        let middle = 0.clamp(low, high);
        let radius = i128::from(radius);
        self.random
            .i128((middle - radius).max(low)..=(middle + radius).min(high))
    }
}
