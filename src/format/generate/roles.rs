//! What each field of a format is for, as far as the format itself shows.

use crate::format::condition::Condition;
use crate::format::expression::{Bounds, Expression, INDEX, Name};
use crate::format::syntax::{Field, Format, Kind, Location, Step};

/// A field, and its role. A *value* is one of many in a test: in a list, a block or a graph. Any
/// other number is a *parameter*.
pub struct Part<'a> {
    pub field: &'a Field,
    pub is_value: bool,
    /// Some length or count depends on it.
    pub is_length: bool,
    /// A later field may not be lower than it.
    pub starts_range: bool,
    /// 0 or 1, if the rows of its block start with two numbers that may be the ends of an edge.
    pub end_of_edge: Option<usize>,
}

impl Part<'_> {
    pub fn is_parameter(&self) -> bool {
        !self.is_value && matches!(self.field.kind, Kind::Number { .. })
    }

    /// Whether it has many numbers or letters, which can follow a pattern.
    pub fn has_values(&self) -> bool {
        match self.field.kind {
            Kind::Number { .. } => self.is_value,
            Kind::Long(_) | Kind::Word { .. } => true,
            Kind::OneOf(_) => false,
        }
    }

    /// Whether it is like `parent[n - 1]: 1..index`.
    pub fn is_parent(&self) -> bool {
        bounds(self.field).is_some_and(|it| it.high.names().contains(&INDEX))
    }

    pub fn is_vertex(&self) -> bool {
        self.end_of_edge.is_some() || self.is_parent()
    }
}

/// The roles of all of a format's fields.
#[derive(Default)]
pub struct Roles<'a> {
    parts: Vec<Part<'a>>,
    /// Whether the format has a `tree` or a `graph`.
    pub has_graph: bool,
    /// The names that are the lower bound of another.
    starts: Vec<Name>,
}

impl<'a> Roles<'a> {
    pub fn of(format: &'a Format) -> Self {
        let mut roles = Self::default();
        roles.add_steps(&format.steps, false);
        for part in &mut roles.parts {
            part.is_length =
                part.field.length.is_none() && format.length_name(part.field).is_some();
            part.starts_range =
                !part.is_length && part.field.name.is_some_and(|it| roles.starts.contains(&it));
        }
        roles
    }

    /// In the order of the format.
    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter()
    }

    /// That of the field at `location`.
    pub fn at(&self, location: Location) -> Option<&Part<'a>> {
        self.parts().find(|part| part.field.location == location)
    }

    fn add_steps(&mut self, steps: &'a [Step], are_rows: bool) {
        for step in steps {
            match step {
                Step::Line(fields) => self.add_line(fields, are_rows),
                Step::Repeat(repeat) => self.add_steps(&repeat.body, are_rows || !repeat.is_tests),
                Step::Edges(edges) => {
                    self.has_graph = true;
                    self.add_line(&edges.fields, true);
                }
                Step::Either(alternatives) => {
                    for steps in alternatives {
                        self.add_steps(steps, are_rows);
                    }
                }
                Step::Where(_, condition) => self.add_condition(condition),
                Step::Sum(_) => {}
            }
        }
    }

    fn add_line(&mut self, fields: &'a [Field], is_row: bool) {
        let is_edge = is_row && starts_with_edge(fields);
        for (at, field) in fields.iter().enumerate() {
            if let Some(bounds) = bounds(field) {
                self.starts.extend(bare_name(&bounds.low));
            }
            self.parts.push(Part {
                field,
                is_value: is_row || field.length.is_some(),
                is_length: false,
                starts_range: false,
                end_of_edge: if is_edge && at < 2 { Some(at) } else { None },
            });
        }
    }

    fn add_condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Compare(left, comparator, right)
                if comparator.is_rising() && bare_name(right).is_some() =>
            {
                self.starts.extend(bare_name(left));
            }
            Condition::All(parts) => {
                for part in parts {
                    self.add_condition(part);
                }
            }
            _ => {}
        }
    }
}

/// Those of a number.
fn bounds(field: &Field) -> Option<&Bounds> {
    match &field.kind {
        Kind::Number { range, .. } => Some(range),
        _ => None,
    }
}

/// The name in `x` or `x + 1`.
fn bare_name(expression: &Expression) -> Option<Name> {
    match expression.clone().split_constant() {
        (Expression::Name(name), _) => Some(name),
        _ => None,
    }
}

/// Whether the first two fields are single numbers up to an earlier one, as in `u: 1..n, v: 1..n`.
/// With `r: l..n`, they are a range instead.
fn starts_with_edge(fields: &[Field]) -> bool {
    let last_vertex = |at: usize| {
        let field = fields.get(at).filter(|field| field.length.is_none())?;
        bare_name(&bounds(field)?.high)
    };
    if last_vertex(0).is_none() || last_vertex(0) != last_vertex(1) {
        return false;
    }
    let first = fields[0].name.map(Expression::Name);
    bounds(&fields[1]).is_some_and(|second| Some(&second.low) != first.as_ref())
}
