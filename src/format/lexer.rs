//! A format's text, as tokens.

use super::expression::HUGE;
use super::syntax::{Mistake, Place};

/// One token.
#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name, a keyword or a symbol. The end of a line is `;`.
    Word(String),
    /// In units of its last decimal, with the number of decimals.
    Number(i128, u32),
    /// With its backslashes still in it.
    Text(String),
    End,
}

/// The tokens of `text`, with `End` last.
pub fn tokens(text: &str) -> Result<Vec<(Place, Token)>, Mistake> {
    let (mut tokens, mut place) = (Vec::new(), Place { line: 1, column: 1 });
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        let mut rest = line.trim_start();
        loop {
            place = Place {
                line: number,
                column: line[..line.len() - rest.len()].chars().count() + 1,
            };
            let Some(first) = rest.chars().next().filter(|&first| first != '#') else {
                break;
            };
            let word = rest
                .find(|next: char| !next.is_alphanumeric() && next != '_')
                .unwrap_or(rest.len());
            let (token, length) = match first {
                '"' => quoted(rest).ok_or(Mistake(
                    place,
                    "this text has no closing quote; add one, and write `\\\\` for a \
                     backslash"
                        .to_owned(),
                ))?,
                '0'..='9' => self::number(rest).ok_or(Mistake(
                    place,
                    "this is no number up to 1e36; write one as 200000, 2e5 or 0.50, and a \
                     product as `2 * n`"
                        .to_owned(),
                ))?,
                _ => {
                    let length = if rest.starts_with("..") || rest.starts_with("<=") {
                        2
                    } else {
                        word.max(first.len_utf8())
                    };
                    (Token::Word(rest[..length].to_owned()), length)
                }
            };
            tokens.push((place, token));
            rest = rest[length..].trim_start();
        }
        tokens.push((place, Token::Word(";".to_owned())));
    }
    tokens.push((place, Token::End));
    Ok(tokens)
}

fn quoted(text: &str) -> Option<(Token, usize)> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (end, '"') => return Some((Token::Text(text[1..end].to_owned()), end + 1)),
            (_, '\\') => drop(characters.next()),
            _ => {}
        }
    }
}

fn number(text: &str) -> Option<(Token, usize)> {
    let text = text.split("..").next()?;
    let length = text
        .find(|next: char| !next.is_alphanumeric() && !"._".contains(next))
        .unwrap_or(text.len());
    let plain = text[..length].replace('_', "").to_lowercase();
    let (digits, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
    let (exponent, decimals): (u32, u32) = (exponent.parse().ok()?, part.len() as u32);
    let units = format!("{whole}{part}")
        .parse::<i128>()
        .ok()?
        .checked_mul(10_i128.checked_pow(exponent.saturating_sub(decimals))?)?;
    (units <= HUGE && decimals <= 18).then_some((
        Token::Number(units, decimals.saturating_sub(exponent)),
        length,
    ))
}

/// The characters of a quoted text, each with whether a backslash stood before it.
pub fn unescaped(text: &str) -> Vec<(char, bool)> {
    let mut rest = text.chars();
    std::iter::from_fn(|| {
        rest.next().and_then(|first| {
            if first == '\\' {
                Some((rest.next()?, true))
            } else {
                Some((first, false))
            }
        })
    })
    .collect()
}
