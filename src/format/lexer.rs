//! Splits a format's text into tokens.

use super::expression::HUGE;
use super::syntax::{Location, MAX_DECIMALS, SyntaxError};

const UNCLOSED_TEXT: &str =
    "this text has no closing quote; add one, and write `\\\\` for a backslash";
const BAD_NUMBER: &str = "this is not a number up to 1e36, or a power of ten; write one as \
                          200000, 2e5 or 0.50, and a product as `2 * n`";

/// The symbols of two characters.
const PAIRS: [&str; 5] = ["..", "<=", ">=", "==", "!="];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name, a keyword or a symbol. The end of a line is `;`.
    Word(String),
    /// In units of its last decimal.
    Number {
        units: i128,
        decimals: u32,
    },
    /// A number such as `1e100`, which is too large for `Number`. It holds the exponent.
    PowerOfTen(u32),
    /// What was in quotes.
    Text(Vec<Character>),
    End,
}

/// A character of a quoted text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    pub value: char,
    pub is_escaped: bool,
}

/// The tokens of `text`, with `End` last.
pub fn tokenize(text: &str) -> Result<Vec<(Location, Token)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut location = Location { line: 1, column: 1 };
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        location.line = number;
        let mut rest = line;
        loop {
            rest = rest.trim_start();
            location.column = line[..line.len() - rest.len()].chars().count() + 1;
            let token = match rest.chars().next() {
                None | Some('#') => break,
                Some('"') => take_text(&mut rest).ok_or(UNCLOSED_TEXT),
                Some('0'..='9') => take_number(&mut rest).ok_or(BAD_NUMBER),
                Some(first) => Ok(take_word(&mut rest, first)),
            };
            let token = token.map_err(|message| SyntaxError::new(location, message))?;
            tokens.push((location, token));
        }
        tokens.push((location, Token::Word(";".to_owned())));
    }
    tokens.push((location, Token::End));
    Ok(tokens)
}

/// The same format as one line with no comments, so that it can be typed after `--format`.
pub fn on_one_line(text: &str) -> String {
    let lines = text.lines().map(|line| without_comment(line).trim());
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    let text = lines.join("\n").replace("{\n", "{ ").replace("\n}", " }");
    text.replace('\n', "; ").replace('\t', " ")
}

fn without_comment(line: &str) -> &str {
    let mut rest = line;
    while let Some(at) = rest.find(['#', '"']) {
        rest = &rest[at..];
        if rest.starts_with('#') {
            return &line[..line.len() - rest.len()];
        }
        if take_text(&mut rest).is_none() {
            break;
        }
    }
    line
}

fn take_word(rest: &mut &str, first: char) -> Token {
    let length = if PAIRS.iter().any(|pair| rest.starts_with(pair)) {
        2
    } else {
        let end = rest.find(|next: char| !next.is_alphanumeric() && next != '_');
        end.unwrap_or(rest.len()).max(first.len_utf8())
    };
    let (word, after) = rest.split_at(length);
    *rest = after;
    Token::Word(word.to_owned())
}

fn take_text(rest: &mut &str) -> Option<Token> {
    let mut characters = rest[1..].chars();
    let mut text = Vec::new();
    loop {
        let mut value = characters.next()?;
        if value == '"' {
            *rest = characters.as_str();
            return Some(Token::Text(text));
        }
        let is_escaped = value == '\\';
        if is_escaped {
            value = characters.next()?;
        }
        text.push(Character { value, is_escaped });
    }
}

fn take_number(rest: &mut &str) -> Option<Token> {
    let text = rest.split("..").next()?;
    let end = text.find(|next: char| !next.is_alphanumeric() && !"._".contains(next));
    let (text, after) = rest.split_at(end.unwrap_or(text.len()));
    *rest = after;

    let text = text.replace('_', "").to_lowercase();
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa: i128 = format!("{whole}{fraction}").parse().ok()?;
    let exponent: u32 = exponent.parse().ok()?;
    if digits == "1" && exponent > HUGE.ilog10() {
        return Some(Token::PowerOfTen(exponent));
    }
    let decimals = fraction.len() as u32;
    let units = mantissa.checked_mul(10_i128.checked_pow(exponent.saturating_sub(decimals))?)?;
    if units > HUGE || decimals > MAX_DECIMALS {
        return None;
    }
    let decimals = decimals.saturating_sub(exponent);
    Some(Token::Number { units, decimals })
}
