//! Guesses a format from cases: first the layout of their lines, then what the values may be.

mod describe;
mod layout;
mod search;
mod values;

use super::read::Strictness;
use super::syntax::Format;
use crate::model::Cancel;
use describe::describe;
use layout::Text;

/// A case to guess from.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub input: &'a str,
    /// It tells independent tests from the rows of one.
    pub answer: Option<&'a str>,
}

/// Why there is no guess.
#[derive(Debug)]
pub struct NoGuess {
    /// The example, and its line from 1, where the best try stopped fitting.
    pub example: usize,
    pub line: usize,
    /// A format for the lines before that.
    pub start: String,
}

/// The simplest format that every example fits.
pub fn guess(examples: &[Example], cancel: &Cancel) -> Result<Format, NoGuess> {
    let texts: Vec<Text> = examples.iter().map(Text::of).collect();
    let (layout, stop) = search::search(&texts, cancel);
    let described = |is_loose: bool| describe(&layout, &texts, is_loose);
    let fits = |format: &Format| {
        examples
            .iter()
            .all(|example| format.read(example.input, Strictness::Legal).is_ok())
            && format.generate(0, 5, None).is_ok()
    };
    let format = [false, true]
        .into_iter()
        .filter(|_| stop.is_none())
        .find_map(|is_loose| Format::parse(&described(is_loose)).ok().filter(fits));
    format.ok_or_else(|| {
        let (example, row) = stop.unwrap_or_default();
        let line = texts
            .get(example)
            .and_then(|text| text.lines.get(row).or(text.lines.last()))
            .map_or(1, |line| line.number);
        let start = Some(described(true))
            .filter(|start| !start.is_empty())
            .unwrap_or("n: 1..100\na[n]: 1..1e9\n".to_owned());
        NoGuess {
            example,
            line,
            start,
        }
    })
}
