//! Tables of guesses, from cases alone and with a statement.

mod cases;
mod doubts;
mod formulas;
mod items;
mod markup;
mod phrases;

use super::{Example, Guess, guess};
use crate::format::{Markup, Statement, Strictness, on_one_line};
use crate::model::Cancel;

/// In `inputs`, a slash ends a line, and `|` an example.
fn guessed(statement: &str, markup: Markup, inputs: &str) -> Guess {
    let inputs = Vec::from_iter(inputs.split('|').map(|it| it.replace('/', "\n") + "\n"));
    let examples = inputs.iter().map(|input| Example {
        input,
        answer: None,
    });
    let statement = Statement::read(statement, markup);
    guess(&Vec::from_iter(examples), &statement, &Cancel::default()).unwrap()
}

/// Each row is a statement, its inputs, and the format with `; ` between its lines.
fn check(markup: Markup, rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for (statement, inputs, expected) in rows {
        let text = guessed(statement, markup, inputs).format.text;
        let text = Vec::from_iter(text.lines().map(str::trim)).join("; ");
        let text = text.replace("{; ", "{ ").replace("; }", " }");
        if text != *expected {
            wrong.push(format!(
                "{statement}\n  expected {expected}\n  got      {text}"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
