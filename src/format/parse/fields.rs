//! Parses one field of a line.

use super::parser::{Binding, Parsed, Parser};
use crate::format::expression::{Expression, INDEX, Interval, Name, Operator};
use crate::format::lexer::{Character, Token};
use crate::format::long::LongRange;
use crate::format::syntax::{Field, Kind, Location, SyntaxError, WordPart};

/// One end of a range of numbers.
#[derive(Clone)]
struct DecimalBound {
    /// In units of its last decimal.
    units: Expression,
    decimals: u32,
}

impl DecimalBound {
    /// In units of the last of `decimals`, which must be at least its own.
    fn scaled_to(self, decimals: u32) -> Expression {
        if self.decimals == decimals {
            return self.units;
        }
        let factor = Expression::Number(10_i128.pow(decimals - self.decimals));
        self.units.with(Operator::Multiply, factor)
    }
}

impl Parser {
    pub fn field(&mut self) -> Parsed<Field> {
        let location = self.location();
        let label = self.label()?;
        let mut length = None;
        if label.is_some() {
            if self.take("[") {
                length = Some(self.length_bounds()?);
                self.expect("]", "a[n]: 1..9")?;
            }
            self.expect(":", "a[n]: 1..9")?;
        }
        let kind = self.kind()?;
        let modifiers_location = self.location();
        let [is_distinct, is_sorted] = self.modifiers(["distinct", "sorted"]);
        let mut field = Field {
            location,
            label: label.clone(),
            name: None,
            length,
            kind,
            is_distinct,
            is_sorted,
        };
        self.check_modifiers(&field, modifiers_location)?;
        let binding = self.declare(&field);
        if let Binding::Number(name) | Binding::List(name) = binding {
            field.name = Some(name);
        }
        if let Some(label) = label {
            self.scope.insert(label, binding);
        }
        Ok(field)
    }

    fn label(&mut self) -> Parsed<Option<String>> {
        let word = self.word(0).to_owned();
        if self.is_at_label() {
            self.at += 1;
            return Ok(Some(word));
        }
        if word.starts_with(char::is_alphabetic) && !matches!(self.word(1), "(" | "..") {
            let message =
                format!("expected `:` and a range after `{word}`, as in `{word}: 1..100`");
            return self.fail(message);
        }
        Ok(None)
    }

    fn check_modifiers(&self, field: &Field, location: Location) -> Parsed<()> {
        if field.is_column() {
            let Some(round_start) = self.round_start else {
                let message = "only a list, or a field of a repeated block, can be `distinct` or \
                               `sorted`, as in `a[n]: 1..9 sorted`";
                return Err(SyntaxError::new(location, message));
            };
            let changes = |name: &Name| *name == INDEX || *name >= round_start;
            if field.kind.names().iter().any(changes) {
                let message = "the bounds of a `distinct` or `sorted` column must be the same in \
                               each round; move the others to a `where` line";
                return Err(SyntaxError::new(location, message));
            }
        }
        if field.is_distinct
            && let Some(length) = &field.length
            && let Kind::Number { range, .. } = &field.kind
        {
            let longest = length.extent(&self.ranges).high;
            let range = range.extent(&self.ranges);
            let values = range.high - range.low + 1;
            if longest > values {
                let message = format!(
                    "there are too few values for `distinct`: {values}, for a list of up to \
                     {longest}; widen the range, or shorten the list"
                );
                return Err(SyntaxError::new(location, message));
            }
        }
        Ok(())
    }

    /// Gives a new name to a field that is a whole number, a list of them, or a word.
    fn declare(&mut self, field: &Field) -> Binding {
        if let Some(length) = &field.length {
            let Kind::Number { range, decimals: 0 } = &field.kind else {
                return Binding::Unusable("a list");
            };
            let each = range.extent(&self.ranges);
            self.ranges.push(each.times(length.extent(&self.ranges)));
            return Binding::List(self.ranges.len() - 1);
        }
        let range = match &field.kind {
            Kind::Number { range, decimals: 0 } => range.extent(&self.ranges),
            Kind::Long(range) => {
                self.long_names.insert(self.ranges.len());
                range.bounds.extent(&self.ranges)
            }
            Kind::Word { parts, .. } => {
                let longest = |part: &WordPart| part.length.extent(&self.ranges).high;
                Interval::new(0, parts.iter().map(longest).sum())
            }
            _ => return Binding::Unusable("not a whole number"),
        };
        self.ranges.push(range);
        Binding::Number(self.ranges.len() - 1)
    }

    fn kind(&mut self) -> Parsed<Kind> {
        if let Token::Text(_) = self.peek(0) {
            self.separated("|", Self::text).map(Kind::OneOf)
        } else if matches!(self.word(0), "word" | "line") && self.word(1) == "(" {
            self.word_kind()
        } else {
            self.number_kind()
        }
    }

    fn word_kind(&mut self) -> Parsed<Kind> {
        const EXAMPLE: &str = "word(\"a-z\", 1..10)";
        let is_line = self.word(0) == "line";
        self.at += 2;
        let mut parts = Vec::new();
        while parts.is_empty() || self.take(",") {
            let characters = self.characters(is_line)?;
            self.expect(",", EXAMPLE)?;
            let length = self.length_bounds()?;
            parts.push(WordPart { characters, length });
        }
        self.expect(")", EXAMPLE)?;
        Ok(Kind::Word { parts, is_line })
    }

    fn characters(&mut self, may_have_space: bool) -> Parsed<Vec<char>> {
        let location = self.location();
        let characters = expand_ranges(&self.quoted()?, location)?;
        let spaces = characters
            .iter()
            .filter(|next| next.is_whitespace())
            .count();
        if spaces == characters.len() || (spaces > 0 && !may_have_space) {
            let message = "a word needs at least one character, and cannot have spaces; use \
                           `line` for text with spaces";
            return Err(SyntaxError::new(location, message));
        }
        Ok(characters)
    }

    fn number_kind(&mut self) -> Parsed<Kind> {
        let location = self.location();
        let low = self.decimal_bound()?;
        let mut high = low.clone();
        if self.take("..") {
            high = self.decimal_bound()?;
        }
        let decimals = low.decimals.max(high.decimals);
        let range = self.non_empty(location, low.scaled_to(decimals), high.scaled_to(decimals))?;
        Ok(LongRange::of(&range).map_or(Kind::Number { range, decimals }, Kind::Long))
    }

    /// A number with decimals, or else an expression.
    fn decimal_bound(&mut self) -> Parsed<DecimalBound> {
        let is_negative = self.word(0) == "-";
        let ahead = usize::from(is_negative);
        if let Token::Number { units, decimals } = *self.peek(ahead)
            && decimals > 0
        {
            self.at += ahead + 1;
            let units = Expression::Number(if is_negative { -units } else { units });
            return Ok(DecimalBound { units, decimals });
        }
        let units = self.expression()?;
        Ok(DecimalBound { units, decimals: 0 })
    }
}

/// The characters that a text such as `a-z_` stands for.
fn expand_ranges(mut text: &[Character], location: Location) -> Parsed<Vec<char>> {
    let mut characters = Vec::new();
    while let [first, rest @ ..] = text {
        let first = first.value;
        let mut last = first;
        text = rest;
        if let [dash, end, rest @ ..] = text
            && dash.value == '-'
            && !dash.is_escaped
        {
            last = end.value;
            text = rest;
        }
        if last < first {
            let message = format!(
                "the range `{first}-{last}` is empty; swap its ends, or write `\\-` for a dash"
            );
            return Err(SyntaxError::new(location, message));
        }
        characters.extend(first..=last);
    }
    Ok(characters)
}
