//! A syntax tree that was built and not parsed.

use std::collections::HashMap;

use super::expression::Name;
use super::print::{Comments, print};
use super::syntax::{Count, Field, Kind, Location, Repeat, Step};

/// Its names rise in the order of the input, and each location is used once. The number of tests
/// is still a field, so that it can be given bounds like any other.
#[derive(Clone, Default)]
pub struct Draft {
    pub steps: Vec<Step>,
    pub comments: Comments,
    /// The item of the statement that each name stands for.
    pub items: HashMap<Name, usize>,
}

impl Draft {
    /// The format in the notation.
    pub fn text(&self) -> String {
        let [
            Step::Line(count),
            Step::Repeat(repeat @ Repeat { is_tests: true, .. }),
        ] = &self.steps[..]
        else {
            return print(&self.steps, &self.comments);
        };
        let mut tests = repeat.clone();
        if let Field {
            kind: Kind::Number { range, .. },
            location,
            ..
        } = &count[0]
        {
            tests.count = Count::Announced(range.clone());
            tests.location = *location;
        }
        print(&[Step::Repeat(tests)], &self.comments)
    }
}

/// The location of the field with this name.
pub fn location_of(name: Name) -> Location {
    Location {
        line: name,
        column: 0,
    }
}
