//! What the parser knows, and how it takes tokens.

use std::collections::{HashMap, HashSet};

use crate::format::expression::{INDEX, Interval, Name};
use crate::format::lexer::{Character, Token};
use crate::format::syntax::{Location, SyntaxError};

pub type Parsed<T> = Result<T, SyntaxError>;

/// A `sum` that cannot be parsed where it stands. It counts wherever its names become defined.
pub struct LooseSum {
    /// The index of its first token.
    pub start: usize,
    pub error: SyntaxError,
}

/// What a field's label stands for in an expression.
#[derive(Clone, Copy)]
pub enum Binding {
    Number(Name),
    /// A list of whole numbers. The name stands for their sum.
    List(Name),
    /// It cannot be used, because it is what this says.
    Unusable(&'static str),
}

#[derive(Default)]
pub struct Parser {
    pub tokens: Vec<(Location, Token)>,
    pub at: usize,
    pub scope: HashMap<String, Binding>,
    /// The least and the greatest value of each name.
    pub ranges: Vec<Interval>,
    pub length_names: HashSet<Name>,
    pub depth: usize,
    /// The first name of the block whose own lines are being parsed, if that block repeats.
    pub round_start: Option<Name>,
    /// How many terms the current expression has so far.
    pub terms: usize,
    /// The names of the long integers.
    pub long_names: HashSet<Name>,
    /// Whether a list's label stands for its sum here.
    pub is_in_sum: bool,
    pub has_tests: bool,
    /// The first token of each sum that has been parsed.
    pub sum_starts: Vec<usize>,
    pub loose_sums: Vec<LooseSum>,
}

impl Parser {
    /// `loose_sums` are those that an earlier pass has found.
    pub fn new(tokens: Vec<(Location, Token)>, loose_sums: Vec<LooseSum>) -> Self {
        Self {
            tokens,
            loose_sums,
            scope: HashMap::from([("index".to_owned(), Binding::Number(INDEX))]),
            ranges: vec![Interval::new(1, 1 << 60)],
            ..Self::default()
        }
    }

    pub fn peek(&self, ahead: usize) -> &Token {
        let (_, token) = &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)];
        token
    }

    /// Empty if the token is not a word.
    pub fn word(&self, ahead: usize) -> &str {
        match self.peek(ahead) {
            Token::Word(word) => word,
            _ => "",
        }
    }

    pub fn location(&self) -> Location {
        let (location, _) = self.tokens[self.at];
        location
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(SyntaxError::new(self.location(), message))
    }

    /// Consumes `word`, if it is next.
    pub fn take(&mut self, word: &str) -> bool {
        let is_next = self.word(0) == word;
        if is_next {
            self.at += 1;
        }
        is_next
    }

    pub fn expect(&mut self, word: &str, example: &str) -> Parsed<()> {
        if !self.take(word) {
            return self.fail(format!("expected `{word}`, as in `{example}`"));
        }
        Ok(())
    }

    /// One or more items, with `separator` between them.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Which of `words` follow, in any order.
    pub fn modifiers(&mut self, words: [&str; 2]) -> [bool; 2] {
        let first = self.take(words[0]);
        let second = self.take(words[1]);
        [first || self.take(words[0]), second]
    }

    pub fn quoted(&mut self) -> Parsed<Vec<Character>> {
        let Token::Text(text) = self.peek(0).clone() else {
            return self.fail("expected a text in double quotes");
        };
        self.at += 1;
        Ok(text)
    }

    pub fn text(&mut self) -> Parsed<String> {
        Ok(self.quoted()?.iter().map(|next| next.value).collect())
    }

    /// Whether a field's label is next. A keyword may be a label too.
    pub fn is_at_label(&self) -> bool {
        self.word(0).starts_with(char::is_alphabetic) && matches!(self.word(1), ":" | "[")
    }
}
