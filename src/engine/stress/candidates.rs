//! The three sources of smaller inputs: the generator, the format, and blind edits.

use std::iter;

use super::edits::{Document, Pass};
use super::inputs::GeneratorArgs;
use super::programs::Failure;
use crate::format::Format;

/// An input that may be smaller than the best failure, and may fail in the same way.
pub enum Candidate {
    Generated(GeneratorArgs),
    Text(Vec<u8>),
}

/// Candidates, each with its position. A position may have none, such as an edit that is not legal.
pub type List<'a, P> = Box<dyn Iterator<Item = (P, Option<Candidate>)> + Send + 'a>;

/// A source of candidates.
pub trait Candidates {
    /// A place in its list.
    type Position: Copy + Send;

    /// The candidates for `best`, in the order to try them; from `start`, or else from the first.
    fn list<'a>(
        &'a mut self,
        best: &'a Failure,
        start: Option<Self::Position>,
    ) -> List<'a, Self::Position>;

    /// Where to start in the next list, after the candidate at `accepted` has become the best.
    /// `kept` is its length as a share of the length before.
    fn resume(&self, accepted: Self::Position, kept: f64) -> Option<Self::Position>;
}

/// New inputs from the generator, at sizes up to that of the failure.
pub struct SmallerSizes {
    pub seed: u64,
}

impl Candidates for SmallerSizes {
    /// The list is cheap to make, so it always starts from the first candidate.
    type Position = ();

    fn list<'a>(&'a mut self, best: &'a Failure, _: Option<()>) -> List<'a, ()> {
        const ROUNDS_FOR_A_SIZE: usize = 100;
        let mut sizes = vec![1];
        while let Some(&size) = sizes.last()
            && size < best.args.size
        {
            sizes.push((size + 1 + size / 3).min(best.args.size));
        }
        Box::new(sizes.into_iter().flat_map(|size| {
            let seed = self.seed.wrapping_add(u64::from(size) << 32);
            (0..ROUNDS_FOR_A_SIZE).map(move |round| {
                let args = GeneratorArgs::for_round(seed, round, size);
                ((), Some(Candidate::Generated(args)))
            })
        }))
    }

    fn resume(&self, _: (), _: f64) -> Option<()> {
        None
    }
}

/// The edits that a format knows to be legal.
pub struct FormatEdits<'a> {
    format: &'a Format,
    input: String,
}

impl<'a> FormatEdits<'a> {
    /// There are none for an input that does not fit `format`.
    pub fn new(format: &'a Format) -> Self {
        let input = String::new();
        Self { format, input }
    }
}

impl Candidates for FormatEdits<'_> {
    type Position = usize;

    fn list<'a>(&'a mut self, best: &'a Failure, start: Option<usize>) -> List<'a, usize> {
        self.input = String::from_utf8_lossy(&best.input).into_owned();
        let Some(shrinks) = self.format.shrinks(&self.input) else {
            return Box::new(iter::empty());
        };
        Box::new((start.unwrap_or(0)..shrinks.count()).map(move |index| {
            let text = shrinks.get(index);
            (index, text.map(|text| Candidate::Text(text.into())))
        }))
    }

    /// After a large gain, the large edits at the start of the list are worth trying again.
    fn resume(&self, accepted: usize, kept: f64) -> Option<usize> {
        if kept < 7.0 / 8.0 {
            return None;
        }
        Some(accepted)
    }
}

/// Edits that know nothing about the format. Only a validator can say which are legal.
#[derive(Default)]
pub struct BlindEdits {
    document: Document,
}

/// The place of an edit among all those of a document.
#[derive(Clone, Copy)]
pub struct EditPosition {
    pass: Pass,
    stride: usize,
    index: usize,
}

impl Candidates for BlindEdits {
    type Position = EditPosition;

    fn list<'a>(
        &'a mut self,
        best: &'a Failure,
        start: Option<EditPosition>,
    ) -> List<'a, EditPosition> {
        self.document = Document::new(&best.input);
        let document = &self.document;
        // Each sweep is the edits of one pass and one stride, from an index on.
        let mut sweeps = Vec::from_iter(start);
        for pass in Pass::ALL {
            for stride in document.strides(pass) {
                let is_later = |start: EditPosition| {
                    pass > start.pass || (pass == start.pass && stride < start.stride)
                };
                if start.is_none_or(is_later) {
                    sweeps.push(EditPosition {
                        pass,
                        stride,
                        index: 0,
                    });
                }
            }
        }
        Box::new(sweeps.into_iter().flat_map(move |sweep| {
            let edits = document.edits(sweep.pass, sweep.stride).enumerate();
            edits.skip(sweep.index).map(move |(index, edit)| {
                let candidate = Candidate::Text(document.apply(&edit));
                (EditPosition { index, ..sweep }, Some(candidate))
            })
        }))
    }

    /// What followed a removed part has moved up, so the sweep goes on from a little earlier.
    fn resume(&self, mut accepted: EditPosition, _: f64) -> Option<EditPosition> {
        const STEP_BACK: usize = 12;
        accepted.index = accepted.index.saturating_sub(STEP_BACK);
        Some(accepted)
    }
}
