//! The kinds of input that a jury writes, and which of them a format has.

use super::roles::{Part, Roles};
use crate::format::expression::Interval;
use crate::format::syntax::{Format, Kind, Location};

/// The size that stands for the problem's limits.
pub const LARGEST_SIZE: u32 = 100;
/// So many parameters get a shape in which they alone are small.
const MOST_SMALL_ONES: usize = 5;

/// A kind of input. Unless it says otherwise, the parameters are at their upper bounds, and the
/// values are random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// All but the lengths is random. It is the only shape that is meant for every size.
    Uniform,
    Smallest,
    Random,
    Highest,
    Lowest,
    Equal,
    Ascending,
    Descending,
    Alternating,
    FewValues,
    WidestRanges,
    Primes,
    MediumParameters,
    /// The parameter at this place in the format is at its lower bound.
    Small(Location),
    OneTest,
    ManyTests,
    Path,
    Star,
    DeepTree,
    Densest,
    MapCollisions,
    DictCollisions,
}

impl Shape {
    /// What is special about its values, if anything is.
    pub(super) fn words(self) -> Option<&'static str> {
        Some(match self {
            Self::Smallest => "the smallest input",
            Self::Uniform | Self::Random | Self::MediumParameters | Self::Small(_) => "random",
            Self::OneTest | Self::ManyTests | Self::Densest => return None,
            Self::Highest => "highest values",
            Self::Lowest => "lowest values",
            Self::Equal => "equal values",
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::Alternating => "alternating",
            Self::FewValues => "few different values",
            Self::WidestRanges => "widest ranges",
            Self::Primes => "large primes",
            Self::Path => "a path",
            Self::Star => "a star",
            Self::DeepTree => "a deep tree",
            Self::MapCollisions => "keys that collide in unordered_map",
            Self::DictCollisions => "keys that collide in Python's dict",
        })
    }

    /// The size that it is meant for.
    pub fn size(self) -> u32 {
        if self == Self::Smallest {
            1
        } else {
            LARGEST_SIZE
        }
    }

    /// Whether it chooses the edges of a graph.
    pub(super) fn is_graph(self) -> bool {
        matches!(self, Self::Path | Self::Star | Self::DeepTree)
    }

    /// A name for the file of such an input.
    pub fn name(self) -> String {
        let name = match self {
            Self::Small(Location { line, column }) => return format!("small-{line}-{column}"),
            Self::Uniform => "uniform",
            Self::Smallest => "smallest",
            Self::Random => "random",
            Self::Highest => "highest",
            Self::Lowest => "lowest",
            Self::Equal => "equal",
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::Alternating => "alternating",
            Self::FewValues => "few-values",
            Self::WidestRanges => "widest",
            Self::Primes => "primes",
            Self::MediumParameters => "medium",
            Self::OneTest => "one-test",
            Self::ManyTests => "many-tests",
            Self::Path => "path",
            Self::Star => "star",
            Self::DeepTree => "deep",
            Self::Densest => "densest",
            Self::MapCollisions => "unordered-map",
            Self::DictCollisions => "dict",
        };
        name.to_owned()
    }
}

impl Format {
    /// The shapes that may differ from each other in this format. The likeliest to fail come first.
    pub fn shapes(&self) -> Vec<Shape> {
        let roles = Roles::of(self);
        let has_values = roles.parts().any(Part::has_values);
        let has_graph = roles.has_graph || roles.parts().any(Part::is_vertex);
        let value_reaches = |least| {
            roles
                .parts()
                .any(|it| it.is_value && self.reaches(it, least))
        };
        let is_large = |part: &Part| !part.is_length && self.reaches(part, 1000);
        let mut shapes = Vec::new();
        for (shape, applies) in [
            (Shape::Smallest, true),
            (Shape::Highest, has_values),
            (Shape::Random, true),
            (Shape::Path, has_graph),
            (Shape::Star, has_graph),
            (Shape::WidestRanges, roles.parts().any(|it| it.starts_range)),
            (Shape::Ascending, has_values),
            (Shape::Descending, has_values),
            (Shape::Lowest, has_values),
            (Shape::ManyTests, self.has_tests()),
            (Shape::OneTest, self.has_tests() && self.sum_count == 0),
            (Shape::Primes, roles.parts().any(is_large)),
            (Shape::DeepTree, has_graph),
            (Shape::Densest, roles.has_graph),
            (Shape::Equal, has_values),
            (Shape::Alternating, has_values),
            (Shape::FewValues, has_values),
            (Shape::MapCollisions, value_reaches(1_000_000)),
            (Shape::DictCollisions, value_reaches(10_000)),
        ] {
            if applies {
                shapes.push(shape);
            }
        }
        let parameters = Vec::from_iter(roles.parts().filter(|it| it.is_parameter()));
        if parameters.len() > 1 || parameters.iter().any(|it| !it.is_length) {
            shapes.push(Shape::MediumParameters);
        }
        if parameters.len() > 1 {
            let first = parameters.iter().take(MOST_SMALL_ONES);
            shapes.extend(first.map(|it| Shape::Small(it.field.location)));
        }
        shapes
    }

    /// Whether `part` is an integer that may be `least` or more.
    fn reaches(&self, part: &Part, least: i128) -> bool {
        let Kind::Number { range, decimals: 0 } = &part.field.kind else {
            return false;
        };
        let Interval { high, .. } = range.extent(&self.ranges);
        high >= least
    }
}
