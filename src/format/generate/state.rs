//! What the generator knows while it writes an input, and the reasons for which it stops.

use std::collections::HashMap;

use fastrand::Rng;

use super::patterns::{Pattern, Place};
use super::shape::Shape;
use super::summary::Summary;
use crate::format::expression::{INDEX, Name};
use crate::format::long::LongValues;
use crate::format::syntax::{Format, Location, SyntaxError};
use crate::model::Cancel;

/// Up to this size, values are as small as lengths.
pub const SMALL: u32 = 10;
/// No input is longer.
const MAX_BYTES: usize = 64 << 20;
/// After this many bytes of a list or a block, the length of its rest can be estimated.
const SAMPLE_BYTES: usize = 128 << 10;

/// Which input to generate.
#[derive(Clone, Copy, Default)]
pub struct Order {
    pub size: u32,
    /// How many tests it has, if the format allows that. `None` for the usual number.
    pub tests: Option<u64>,
    /// With none, it favours edge cases.
    pub shape: Option<Shape>,
}

impl From<u32> for Order {
    fn from(size: u32) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }
}

/// How one field's values are drawn, throughout a test.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Small,
    /// Up to 100 in a small input, and up to 1,000 in a large one.
    Medium,
    Uniform,
    Extremes,
    Large,
    /// Most values repeat the first.
    Equal {
        first: Option<i128>,
    },
    Rising,
    Falling,
    /// As the input's shape says, or else uniform.
    Shaped,
}

/// Why some steps could not be written.
pub enum Stop {
    /// The values drawn so far make the rest impossible. Other values may work.
    DeadEnd {
        error: SyntaxError,
        /// The last of the names that led to it. `Name::MAX` if any choice may have.
        cause: Name,
    },
    SumExceeded(Location),
    TooLong(Location),
    Cancelled,
}

impl Stop {
    /// A dead end that other values of `names` may avoid.
    pub fn dead_end(location: Location, names: &[Name], message: impl Into<String>) -> Self {
        let mut cause = names.iter().copied().max().unwrap_or(INDEX);
        if names.contains(&INDEX) {
            cause = Name::MAX;
        }
        let error = SyntaxError::new(location, message);
        Self::DeadEnd { error, cause }
    }

    /// The same stop, with `name` as its cause.
    pub fn blame(mut self, name: Name) -> Self {
        if let Self::DeadEnd { cause, .. } = &mut self {
            *cause = name;
        }
        self
    }

    /// What to tell the user, who asked for an input of `size`.
    pub fn into_error(self, size: u32) -> SyntaxError {
        match self {
            Self::DeadEnd { error, .. } => error,
            Self::SumExceeded(location) => {
                SyntaxError::new(location, "no input was found within this bound; raise it")
            }
            Self::TooLong(location) => {
                let message = format!(
                    "at size {size} the input would be over {} MiB; lower this bound, \
                     or limit a total, as in `sum n * m <= 1e6`",
                    MAX_BYTES >> 20
                );
                SyntaxError::new(location, message)
            }
            Self::Cancelled => SyntaxError::new(Location::default(), "cancelled"),
        }
    }
}

/// One input in progress.
pub struct Generator<'a> {
    pub format: &'a Format,
    pub random: Rng,
    /// It changes while a block is tried again.
    pub size: u32,
    pub first_size: u32,
    pub wanted_tests: Option<u64>,
    pub pattern: Option<Pattern<'a>>,
    /// Where the next value is in its list or block. `None` outside them.
    pub place: Option<Place>,
    /// The number that the shape wanted last.
    pub wish: Option<i128>,
    pub summary: Summary,
    pub text: String,
    /// How many it has written, if the format has `tests`.
    pub tests: Option<u64>,
    pub values: Vec<i128>,
    pub longs: LongValues,
    /// The total so far of each `sum`.
    pub totals: Vec<i128>,
    /// The part of each `sum` that later rounds of the open blocks need.
    pub reserved: Vec<i128>,
    /// Whether the factors of a bounded product get similar values, or the first gets all it can.
    pub is_balanced: bool,
    pub styles: HashMap<Location, Style>,
    /// The values of each `distinct` or `sorted` column, which are drawn before its block.
    pub columns: HashMap<Location, Vec<Cell>>,
    /// How many more times the open blocks will write something like the current step.
    pub copies: f64,
    /// A measure of the work that added nothing to `text`.
    wasted: usize,
    longest_text: usize,
    cancel: &'a Cancel,
}

/// One value of a column.
pub struct Cell {
    pub text: String,
    /// What its field's name stands for.
    pub value: i128,
}

/// A state of the generator to go back to.
pub struct Checkpoint {
    pub text_length: usize,
    totals: Vec<i128>,
    index: i128,
    place: Option<Place>,
}

impl<'a> Generator<'a> {
    /// One that has written nothing yet.
    pub fn new(format: &'a Format, mut random: Rng, order: Order, cancel: &'a Cancel) -> Self {
        let is_balanced = match order.shape {
            None => format.sum_count > 0 && random.u8(..4) > 0,
            Some(shape) => !matches!(shape, Shape::Small(_)),
        };
        Self {
            format,
            is_balanced,
            random,
            size: order.size,
            first_size: order.size,
            wanted_tests: order.tests,
            pattern: order.shape.map(|shape| Pattern::new(format, shape)),
            place: None,
            wish: None,
            summary: Summary::default(),
            text: String::new(),
            tests: None,
            values: vec![1; format.ranges.len()],
            longs: LongValues::new(),
            totals: vec![0; format.sum_count],
            reserved: vec![0; format.sum_count],
            styles: HashMap::new(),
            columns: HashMap::new(),
            copies: 1.0,
            wasted: 0,
            longest_text: 0,
            cancel,
        }
    }

    /// Moves to the value with this `index`, from 0, among `count`.
    pub fn move_to(&mut self, index: i128, count: i128) {
        self.place = Some(Place { index, count });
    }

    /// The state as it is now.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            text_length: self.text.len(),
            totals: self.totals.clone(),
            index: self.values[INDEX],
            place: self.place,
        }
    }

    /// Takes back all that was written since `checkpoint`.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.waste(self.text.len() - checkpoint.text_length);
        self.go_back(checkpoint);
    }

    /// As `restore`, for a try that is not counted as waste.
    pub fn go_back(&mut self, checkpoint: &Checkpoint) {
        self.text.truncate(checkpoint.text_length);
        self.totals.clone_from(&checkpoint.totals);
        self.values[INDEX] = checkpoint.index;
        self.place = checkpoint.place;
    }

    /// Counts a try that wrote `bytes`, and of which nothing stays.
    pub fn waste(&mut self, bytes: usize) {
        self.longest_text = self.longest_text.max(self.text.len());
        self.wasted += 1 + bytes / 4;
    }

    /// Whether to give up. All the blocks share one budget, so that nested tries do not multiply.
    pub fn has_wasted_too_much(&self) -> bool {
        self.wasted > 500_000 + 3 * self.longest_text
    }

    /// An error if `bytes` more, in each of the `copies`, would make the input too long.
    pub fn check_room(&self, location: Location, bytes: f64) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if self.text.len() as f64 + bytes * self.copies > MAX_BYTES as f64 {
            return Err(Stop::TooLong(location));
        }
        Ok(())
    }

    /// As `check_room`, for a list or a block whose first `done` items start at byte `start`, and
    /// that has `left` more like them. So an input that is too long is refused before it is built.
    pub fn check_rest(
        &self,
        location: Location,
        start: usize,
        done: i128,
        left: i128,
    ) -> Result<(), Stop> {
        let written = self.text.len() - start;
        let mut bytes = 0.0;
        if written >= SAMPLE_BYTES {
            let whole = written as f64 * (done + left.max(0)) as f64 / done as f64;
            bytes = whole - written as f64 / self.copies;
        }
        self.check_room(location, bytes)
    }
}
