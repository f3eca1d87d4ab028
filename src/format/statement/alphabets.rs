//! Reads which characters a word may have.

use std::collections::BTreeSet;
use std::ops::Range;

use super::fact::{Claim, Reader};
use super::pattern::{phrase, regex};
use super::sentence::{Content, Section, Sentence};
use crate::format::syntax::CLASSES;

/// Some characters, and the pieces that name them.
struct Mention {
    characters: Vec<char>,
    pieces: Range<usize>,
}

impl Mention {
    fn new(characters: impl IntoIterator<Item = char>, pieces: Range<usize>) -> Self {
        let characters = Vec::from_iter(characters);
        Self { characters, pieces }
    }
}

impl Reader<'_> {
    /// All the characters that the sentence names are one alphabet.
    pub fn read_alphabet(&mut self) {
        // "Print each letter in upper or lower case" is not about the input.
        if self.sentence.section == Section::Story
            && self
                .sentence
                .has(phrase!("print|output|accepted|recognized"))
        {
            return;
        }
        self.texts();
        let classes = classes(self.sentence);
        let mut lists = lists(self.sentence);
        lists.extend(ranges(self.sentence));
        let all = |mentions: &[Mention]| {
            BTreeSet::from_iter(mentions.iter().flat_map(|it| it.characters.clone()))
        };
        let mut characters = all(&classes);
        if self.sentence.has(phrase!("binary|digits zero and W")) {
            characters.retain(|it| !('2'..='9').contains(it));
        }
        let listed = all(&lists);
        // "The lowercase letters a, b and c" are only those.
        for class in CLASSES {
            if listed.range(class.clone()).count() > 1 {
                characters.retain(|it| !class.contains(it));
            }
        }
        characters.extend(listed);
        if characters.is_empty() {
            return;
        }
        self.hint(
            0..self.sentence.pieces.len(),
            Claim::Alphabet(Vec::from_iter(characters)),
        );
        let is_whole = phrase!("∈|only|consists?|consisting|(is|are)( either| one of)? Q (,|or)");
        if self.sentence.has(is_whole) && !self.sentence.has(phrase!("first|last|no")) {
            for mention in classes.into_iter().chain(lists) {
                self.sentence.understand(mention.pieces);
            }
            for found in self.sentence.find_all(phrase!(r"∈ \{? ?Q")) {
                self.sentence.understand(found.group(0));
            }
        }
    }

    /// The whole words in quotes, as in "Alice" or "Bob".
    fn texts(&mut self) {
        let quotes = self
            .sentence
            .pieces
            .iter()
            .filter_map(|it| match &it.content {
                Content::Quote(quote) => Some(quote.clone()),
                _ => None,
            });
        let texts = Vec::from_iter(quotes);
        if texts.iter().any(|it| it.chars().count() > 1)
            && !self.sentence.has(phrase!("example|substrings?"))
        {
            self.hint(0..self.sentence.pieces.len(), Claim::Texts(texts));
        }
    }
}

/// The characters that have a name in words.
fn classes(sentence: &Sentence) -> Vec<Mention> {
    let small =
        phrase!("lowercase|lower-case|lower case|(small|lower) (latin|english|letters|and|or)");
    let capital = phrase!(
        "uppercase|upper-case|upper case|capital|(big|large|upper) (latin|english|",
        "letters|and|or)"
    );
    let binary = phrase!("binary|zeroe?s (and|or) ones|digits zero and W|ones (and|or) zeroe?s");
    let brackets = phrase!("parentheses|round brackets|bracket sequence");
    let mut classes = vec![
        (small, 'a'..='z'),
        (capital, 'A'..='Z'),
        (binary, '0'..='1'),
        (brackets, '('..=')'),
        (
            phrase!(
                "(of|only|and|or|,|decimal|[VENW]) digits|- digit|integer (V )?(with|of) (a )?length"
            ),
            '0'..='9',
        ),
        (phrase!("question marks?"), '?'..='?'),
        (phrase!("dots|periods|or period"), '.'..='.'),
        (phrase!("hyphens"), '-'..='-'),
        (phrase!("commas"), ','..=','),
        (
            phrase!("underscores|under(score|line) <LETTERS>"),
            '_'..='_',
        ),
    ];
    if !sentence.has(small) && !sentence.has(capital) {
        let letters = phrase!("(latin|english) (letters|alphabet)");
        classes.extend([(letters, 'a'..='z'), (letters, 'A'..='Z')]);
    }
    let mut mentions = Vec::new();
    for (phrase, class) in classes {
        let found = sentence.find_all(phrase).into_iter();
        mentions.extend(found.map(|it| Mention::new(class.clone(), it.group(0))));
    }
    mentions
}

/// The character that the piece `at` is, with or without quotes.
fn single(sentence: &Sentence, at: usize) -> Option<char> {
    let text = match &sentence.pieces[at].content {
        Content::Quote(quote) => quote,
        _ => sentence.text_of(at..at + 1),
    };
    text.parse().ok().filter(|it| !['…', '—'].contains(it))
}

/// The characters in quotes, or in a list such as "characters 0 and 1".
fn lists(sentence: &Sentence) -> Vec<Mention> {
    let single = |at: usize| single(sentence, at);
    // The tag of a query is no character of a word.
    let mut quotes = sentence.find_all(phrase!("Q"));
    quotes.retain(|it| it.group(0).start > 0 || sentence.word(1) != "V");
    let mut mentions = Vec::from_iter(
        quotes
            .iter()
            .map(|it| Mention::new(single(it.group(0).start), it.group(0))),
    );
    let list = phrase!(
        r"(?:characters?|letters?|symbols?|digits?|either|only|of|is|are)(?: :| \(|",
        r" —)? (\S(?: \( [^()]+ \))?(?: (?:, or|, and|,|and / or|and|",
        r"or) \S(?: \( [^()]+ \))?)+)"
    );
    for found in sentence.find_all(list) {
        let pieces = found.group(1);
        let is_item = |&at: &usize| {
            at == pieces.start
                || [",", "and", "or"].contains(&sentence.word(at - 1)) && sentence.word(at) != "/"
        };
        let items = Vec::from_iter(pieces.clone().filter(is_item).filter_map(single));
        // Where some characters have quotes, a letter with none is a variable.
        if items.len() > 1 && (quotes.is_empty() || sentence.has_in(pieces.clone(), phrase!("Q"))) {
            mentions.push(Mention::new(items, pieces));
        }
    }
    mentions
}

/// "From a to f", "a, b, …, f", and "ASCII codes from 33 to 126".
fn ranges(sentence: &Sentence) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let range = regex!(
        r#"(?:from|between) ["']*(\w)["']* (?:to|and) ["']*(\w)\b|\b(\w)["']*(?:-| - | — |"#,
        r#"…)["']*(\w)\b["']"#
    );
    for found in range.captures_iter(&sentence.text) {
        let (_, ends) = found.extract();
        let [first, last] = ends.map(|end: &str| end.chars().next().unwrap_or(' '));
        if CLASSES
            .iter()
            .any(|it| it.contains(&first) && it.contains(&last))
        {
            mentions.push(Mention::new(first..=last, 0..0));
        }
    }
    for found in sentence.find_all(phrase!("(Q) (?:, Q )*,? ?… ,? ?(Q)")) {
        if let [Some(first), Some(last)] = [1, 2].map(|it| single(sentence, found.group(it).start))
        {
            mentions.push(Mention::new(first..=last, found.group(0)));
        }
    }
    for found in sentence.find_all(phrase!("(?:characters|symbols) (Q)")) {
        if let Content::Quote(quote) = &sentence.pieces[found.group(1).start].content
            && quote.len() > 5
        {
            mentions.push(Mention::new(quote.chars(), found.group(1)));
        }
    }
    for found in sentence.find_all(phrase!("ascii[^N]* N [^N]*N")) {
        let terms = sentence.terms(found.group(0));
        let codes = Vec::from_iter(
            terms
                .iter()
                .filter_map(|it| u8::try_from(it.constant()?).ok()),
        );
        if let [first @ b' '..=b'~', last @ b' '..=b'~'] = codes[..] {
            mentions.push(Mention::new((first..=last).map(char::from), found.group(0)));
        }
    }
    mentions
}
