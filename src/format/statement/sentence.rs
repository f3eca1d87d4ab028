//! A sentence, with its formulas parsed, so that rules can match it.

use std::ops::Range;

use regex::{Captures, Regex};

use super::formula::{Chain, FormulaParser, Term};
use super::pattern::{phrase, regex};
use super::symbols::Symbols;
use super::tokens::{Kind, Token, Vocabulary};
use crate::format::condition::Comparator;
use crate::format::expression::Expression;

/// A longer sentence is cut, in bytes, since some rules look at all the words before each one.
const LONGEST_SENTENCE: usize = 1500;

const NUMBER_WORDS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

/// Where something is said in a statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub sentence: usize,
    pub piece: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Story,
    Input,
    Constraints,
}

pub enum Content {
    Word,
    Term(Term),
    Chain(Chain),
    Quote(String),
}

/// A word, a mark of punctuation, or a whole formula.
pub struct Piece {
    pub content: Content,
    /// How it stands in the outline.
    pub word: String,
    span: Range<usize>,
    /// Whether some rule has taken it into account.
    pub is_understood: bool,
}

/// Rules match its *outline*: its pieces in lower case, with a space around each. A formula is one
/// capital letter: `V` a variable, `N` a number, `W` a number in words, `E` another expression,
/// `S` a sequence with dots, `C` a chain of comparisons, and `Q` a text in quotes.
pub struct Sentence {
    pub number: usize,
    pub section: Section,
    /// Whether it is in a list after "It is guaranteed that:".
    pub is_listed_condition: bool,
    pub text: String,
    pub pieces: Vec<Piece>,
    outline: String,
}

/// The pieces that a phrase has matched. Group 0 is all of them.
pub struct Match(Vec<Range<usize>>);

impl Match {
    fn of(found: &Captures, outline: &str) -> Self {
        // How many pieces start before this byte.
        let piece = |byte: usize| {
            outline
                .bytes()
                .take(byte.max(1) - 1)
                .filter(|&it| it == b' ')
                .count()
        };
        let groups = found.iter().map(|group| match group {
            Some(group) if !group.is_empty() => {
                let start = group.start() + usize::from(group.as_str().starts_with(' '));
                piece(start)..piece(group.end())
            }
            _ => 0..0,
        });
        Self(groups.collect())
    }

    /// Empty if the group took no part.
    pub fn group(&self, number: usize) -> Range<usize> {
        self.0[number].clone()
    }

    pub fn has(&self, number: usize) -> bool {
        !self.0[number].is_empty()
    }
}

/// The text of each sentence in a section.
pub fn split(section: &str) -> Vec<&str> {
    let end = regex!(r#"[.!?]["')]? +([A-ZА-Я]|[^\x00-\x7f])"#);
    let mut sentences = Vec::new();
    for line in section.lines() {
        let mut start = 0;
        for next in end.captures_iter(line).filter_map(|found| found.get(1)) {
            sentences.push(&line[start..next.start()]);
            start = next.start();
        }
        sentences.push(&line[start..]);
    }
    let mut parts = Vec::new();
    for mut rest in sentences.into_iter().map(str::trim) {
        while !rest.is_empty() {
            let (part, after) = rest.split_at(rest.floor_char_boundary(LONGEST_SENTENCE));
            parts.push(part);
            rest = after;
        }
    }
    parts
}

impl Sentence {
    pub fn parse(
        text: &str,
        number: usize,
        section: Section,
        vocabulary: &Vocabulary,
        symbols: &mut Symbols,
    ) -> Self {
        let text = regex!(r"^[*•\-] +([^0-9 ]|[0-9]+ ?[≤<a-zA-Z])").replace(text, "$1");
        let tokens = vocabulary.tokenize(&text);
        let mut pieces = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let (piece, end) = next_piece(&tokens, at, &text, symbols);
            pieces.push(piece);
            at = end;
        }
        Self {
            number,
            section,
            is_listed_condition: false,
            text: text.into_owned(),
            outline: outline(pieces.iter().map(|piece| piece.word.as_str())),
            pieces,
        }
    }

    pub fn place(&self, piece: usize) -> Place {
        Place {
            sentence: self.number,
            piece,
        }
    }

    pub fn has(&self, phrase: &Regex) -> bool {
        phrase.is_match(&self.outline)
    }

    /// Whether `phrase` is among these pieces.
    pub fn has_in(&self, pieces: Range<usize>, phrase: &Regex) -> bool {
        phrase.is_match(&outline(
            self.pieces[pieces].iter().map(|it| it.word.as_str()),
        ))
    }

    /// Whether `phrase` is among the pieces from `start` on.
    pub fn has_from(&self, start: usize, phrase: &Regex) -> bool {
        self.has_in(start..self.pieces.len(), phrase)
    }

    /// The outline, with `_` for each piece that is understood.
    pub fn leftovers(&self) -> String {
        let words = self.pieces.iter();
        outline(words.map(|it| if it.is_understood { "_" } else { &it.word }))
    }

    pub fn find_all(&self, phrase: &Regex) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut start = 0;
        while let Some(found) = phrase.captures_at(&self.outline, start) {
            start = found.get_match().end() - 1;
            matches.push(Match::of(&found, &self.outline));
        }
        matches
    }

    /// The first match among the pieces before `end`.
    pub fn find_before(&self, end: usize, phrase: &Regex) -> Option<Match> {
        let outline = outline(self.pieces[..end].iter().map(|it| it.word.as_str()));
        Some(Match::of(&phrase.captures(&outline)?, &outline))
    }

    /// Whether all of it is a promise about the input.
    pub fn is_guarantee(&self) -> bool {
        self.section == Section::Constraints || self.is_listed_condition || self.promise().is_some()
    }

    /// The piece after "it is guaranteed that".
    pub fn promise(&self) -> Option<usize> {
        let promise = phrase!(
            r"(?:(?:(?:is|it's) (?:also )?guaranteed|(?:we|\S+s) guarantees?(?: you)?|(?:you|",
            "we) (?:may|can) (?:also |safely )?assume|it holds)(?: ,)?(?: that)?|",
            "guaranteed (?:, )?that|constrain(?:t|s|ts) (?:on the input )?:)"
        );
        let end = self.find_all(promise).first()?.group(0).end;
        // In the story, "we may assume" only sets the scene.
        let is_scene = self.section == Section::Story
            && self.has(phrase!("we (may|can) assume|guaranteed to"))
            && !self.has(phrase!("guaranteed to exist"));
        if is_scene { None } else { Some(end) }
    }

    pub fn understand(&mut self, pieces: Range<usize>) {
        for piece in &mut self.pieces[pieces] {
            piece.is_understood = true;
        }
    }

    /// Empty outside the sentence.
    pub fn word(&self, at: usize) -> &str {
        self.pieces.get(at).map_or("", |piece| &piece.word)
    }

    pub fn terms(&self, pieces: Range<usize>) -> Vec<Term> {
        let terms = self.pieces[pieces]
            .iter()
            .filter_map(|it| match &it.content {
                Content::Term(term) => Some(term.clone()),
                _ => None,
            });
        terms.collect()
    }

    /// The first term among `pieces`.
    pub fn term(&self, pieces: Range<usize>) -> Option<Term> {
        self.terms(pieces).into_iter().next()
    }

    /// The digit that the piece `at` is, or is said to equal, as in `a_i = 1`.
    pub fn digit(&self, at: usize) -> Option<u8> {
        let term = match &self.pieces[at].content {
            Content::Term(term) => term,
            Content::Chain(chain) if chain.comparators == [Comparator::Equal] => {
                &chain.groups[1][0]
            }
            Content::Word if self.word(at) == "zero" => return Some(0),
            _ => return None,
        };
        u8::try_from(term.constant()?).ok().filter(|&it| it <= 9)
    }

    /// As it is written.
    pub fn text_of(&self, pieces: Range<usize>) -> &str {
        &self.text[self.pieces[pieces.start].span.start..self.pieces[pieces.end - 1].span.end]
    }
}

fn outline<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.fold(" ".to_owned(), |outline, word| outline + word + " ")
}

/// The piece that starts at the token `at`, and the token after it.
fn next_piece(tokens: &[Token], at: usize, text: &str, symbols: &mut Symbols) -> (Piece, usize) {
    let mut parser = FormulaParser::new(tokens, at, symbols);
    let (content, word) = if let Some(chain) = parser.chain() {
        (Content::Chain(chain), "C")
    } else if let Some(term) = parser.term() {
        let letter = match term.value {
            _ if term.is_total => "E",
            _ if term.sequence.is_some() => "S",
            _ if term.is_constant() => "N",
            Expression::Name(_) => "V",
            _ => "E",
        };
        (Content::Term(term), letter)
    } else {
        parser.at += 1;
        match &tokens[at].kind {
            Kind::Quote(quote) => (Content::Quote(quote.clone()), "Q"),
            Kind::Word(word) => match NUMBER_WORDS.iter().position(|known| known == word) {
                Some(index) => (Content::Term(Term::number(index as i128 + 1)), "W"),
                None => (Content::Word, word.as_str()),
            },
            _ => (Content::Word, &text[tokens[at].span.clone()]),
        }
    };
    let piece = Piece {
        content,
        word: word.replace(' ', ""),
        span: tokens[at].span.start..tokens[parser.at - 1].span.end,
        is_understood: false,
    };
    (piece, parser.at)
}
