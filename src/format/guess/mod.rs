//! Guesses a format from cases: first the layout of their lines, then what the values may be.

mod describe;
mod layout;
mod search;
mod state;
mod text;
mod values;

use super::read::Strictness;
use super::syntax::Format;
use crate::model::Cancel;
use describe::describe;
use search::{Stuck, search};
pub use text::Example;
use text::Text;

/// Why there is no guess.
#[derive(Debug)]
pub struct NoGuess {
    /// The example, and its line from 1, where the best layout stopped fitting.
    pub example: usize,
    pub line: usize,
    /// A format for the lines before that.
    pub start: String,
}

/// The simplest format that every example fits.
pub fn guess(examples: &[Example], cancel: &Cancel) -> Result<Format, NoGuess> {
    let texts: Vec<Text> = examples.iter().map(Text::of).collect();
    let found = search(&texts, cancel);
    if found.stuck.is_none() {
        for is_loose in [false, true] {
            if let Ok(format) = Format::parse(&describe(&found.layout, &texts, is_loose))
                && is_usable(&format, examples, cancel)
            {
                return Ok(format);
            }
        }
    }
    let Stuck { example, row } = found.stuck.unwrap_or_default();
    let lines = texts.get(example).map_or(&[][..], |text| &text.lines);
    let line = lines.get(row).or(lines.last());
    let mut start = describe(&found.layout, &texts, true);
    if start.is_empty() {
        start = "n: 1..100\na[n]: 1..1e9\n".to_owned();
    }
    Err(NoGuess {
        example,
        line: line.map_or(1, |line| line.number),
        start,
    })
}

fn is_usable(format: &Format, examples: &[Example], cancel: &Cancel) -> bool {
    let fits = |example: &Example| format.read(example.input, Strictness::Legal).is_ok();
    examples.iter().all(fits) && format.generate(0, 5, None, cancel).is_ok()
}
