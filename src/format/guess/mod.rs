//! Guesses a format from cases: first the layout of their lines, then what the values may be.
//! A statement helps to choose the layout, and gives the limits.

mod clues;
mod describe;
mod labels;
mod layout;
mod search;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod values;

use super::lexer::on_one_line;
use super::limits::{Dropped, with_limits};
use super::read::Strictness;
use super::statement::Statement;
use super::syntax::{Format, NOT_CHECKED};
use crate::model::Cancel;
use describe::describe;
use search::{Found, Stuck, search};
pub use text::Example;
use text::Text;

#[derive(Debug)]
pub struct Guess {
    pub format: Format,
    /// Whether it has any limits from the statement.
    pub has_limits: bool,
    /// What the statement seems to say, and some example breaks.
    pub dropped: Vec<Dropped>,
    /// Another format whose layout fits equally well, on one line.
    pub tie: Option<String>,
}

/// Why there is no guess.
#[derive(Debug)]
pub struct NoGuess {
    /// The example, and its line from 1, where the best layout stopped fitting. `None` if the layout
    /// fits to the end, and its format does not work.
    pub place: Option<(usize, usize)>,
    /// A format for the lines before that.
    pub start: String,
}

/// The simplest format that every example fits, and that agrees best with the statement. A misread
/// statement can hide every such format, so the examples are then tried alone.
pub fn guess(
    examples: &[Example],
    statement: &Statement,
    cancel: &Cancel,
) -> Result<Guess, NoGuess> {
    let stop = match guess_with(examples, statement, cancel) {
        Err(stop) if !statement.items.is_empty() => stop,
        outcome => return outcome,
    };
    let mut guess = guess_with(examples, &Statement::default(), cancel).map_err(|_| stop)?;
    guess.format.text.extend([
        "\n",
        NOT_CHECKED,
        "all that the statement says, since no layout was found that fits both it and the cases",
    ]);
    Ok(guess)
}

fn guess_with(
    examples: &[Example],
    statement: &Statement,
    cancel: &Cancel,
) -> Result<Guess, NoGuess> {
    let texts: Vec<Text> = examples.iter().map(Text::of).collect();
    let inputs: Vec<&str> = examples.iter().map(|example| example.input).collect();
    let (found, rival) = search(&texts, statement, cancel);
    let build = |found: &Found| build(found, &texts, &inputs, statement, cancel);
    if found.stuck.is_none()
        && let Some(mut guess) = build(&found)
    {
        let other = rival.as_ref().and_then(build);
        let other = other.map(|other| on_one_line(&other.format.text));
        guess.tie = other.filter(|other| *other != on_one_line(&guess.format.text));
        return Ok(guess);
    }
    let place = found.stuck.map(|Stuck { example, row }| {
        let lines = texts.get(example).map_or(&[][..], |text| &text.lines);
        let line = lines.get(row).or(lines.last());
        (example, line.map_or(1, |line| line.number))
    });
    let mut start = describe(&found, &texts, statement, true).text();
    if start.is_empty() {
        start = "n: 1..100\na[n]: 1..1e9".to_owned();
    }
    Err(NoGuess { place, start })
}

/// The format of a layout. If the bounds that tie its fields together do not work, they are left out.
fn build(
    found: &Found,
    texts: &[Text],
    inputs: &[&str],
    statement: &Statement,
    cancel: &Cancel,
) -> Option<Guess> {
    for is_loose in [false, true] {
        let draft = describe(found, texts, statement, is_loose);
        if let Ok(format) = Format::parse(&draft.text())
            && is_usable(&format, inputs, cancel)
        {
            let limited = with_limits(&draft, statement, inputs, cancel);
            let has_limits = limited.is_some() && statement.has_limits();
            let (format, dropped) = limited.unwrap_or((format, Vec::new()));
            return Some(Guess {
                format,
                has_limits,
                dropped,
                tie: None,
            });
        }
    }
    None
}

fn is_usable(format: &Format, inputs: &[&str], cancel: &Cancel) -> bool {
    let fits = |input: &&str| format.read(input, Strictness::Legal).is_ok();
    inputs.iter().all(fits) && format.generate(0, 5, cancel).is_ok()
}
