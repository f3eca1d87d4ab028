//! Turns what a statement says of characters and digits into rules.

use std::collections::BTreeSet;
use std::ops::Range;

use super::catalog::{Catalog, Entry};
use super::formulas::or_impossible;
use super::rule::{Demand, Order, Rule, Usage};
use crate::format::expression::{Expression, Operator};
use crate::format::statement::{Claim, Class, Fact};

/// No more alphabets are tried for one word.
const MAX_CHOICES: usize = 20;
/// How many characters are named one by one. More are a class, such as the digits.
const FEW: Range<usize> = 2..10;

impl Catalog<'_> {
    /// What a word may be made of, the likeliest first.
    pub fn spellings(&self, word: &Entry) -> Demand {
        let texts = self
            .texts(word)
            .into_iter()
            .map(|it| Rule::OneOf(word.name, it));
        let alphabets = self
            .alphabets(word)
            .into_iter()
            .map(|it| Rule::Alphabet(word.name, it));
        Demand {
            choices: texts
                .chain(alphabets)
                .take(MAX_CHOICES)
                .map(|rule| vec![rule])
                .collect(),
            is_whole: true,
        }
    }

    /// The numbers of the sentences that describe `word`.
    fn sentences_of(&self, word: &Entry) -> Range<usize> {
        let start = word.place.sentence;
        let later = self
            .entries
            .iter()
            .map(|it| it.place.sentence)
            .filter(|&it| it > start);
        start..later.min().unwrap_or(self.statement.story_start)
    }

    /// The sets of whole words that are quoted while `word` is described: all of them together, and
    /// then those of each sentence.
    fn texts(&self, word: &Entry) -> Vec<Vec<String>> {
        let own = self.sentences_of(word);
        let mut sets = vec![BTreeSet::new()];
        for fact in &self.statement.facts {
            if let Claim::Texts(texts) = &fact.claim
                && own.contains(&fact.place.sentence)
            {
                sets[0].extend(texts.iter().cloned());
                sets.push(texts.iter().cloned().collect());
            }
        }
        // In "L or R, for left and right", the whole words only explain the letters.
        let letters = sets[0].iter().filter(|it| it.chars().count() == 1).cloned();
        sets.insert(0, letters.collect());
        sets.retain(|texts| texts.len() > 1);
        sets.into_iter().map(Vec::from_iter).collect()
    }

    /// All the characters that are named while `word` is described, and then each other alphabet in
    /// the statement.
    fn alphabets(&self, word: &Entry) -> Vec<Vec<char>> {
        let own = self.sentences_of(word);
        let mut named = Vec::new();
        for fact in &self.statement.facts {
            if let Claim::Alphabet(characters) = &fact.claim {
                named.push((fact.place.sentence, characters.clone()));
            }
        }
        let within = |sentences: Range<usize>| {
            let inside = named
                .iter()
                .filter(move |(sentence, _)| sentences.contains(sentence));
            inside.map(|(_, characters)| characters.clone())
        };
        let union = |sentences| Vec::from_iter(BTreeSet::from_iter(within(sentences).flatten()));
        let mut choices = Vec::new();
        // "Only a, b and c occur" narrows the "lowercase letters" before it.
        if let Some(class) = within(own.clone()).find(|it| it.len() >= FEW.end) {
            let is_narrow =
                |it: &Vec<char>| FEW.contains(&it.len()) && it.iter().all(|it| class.contains(it));
            choices.extend(within(own.clone()).filter(is_narrow));
        }
        let first = within(own.start..own.start + 1);
        choices.extend(first.filter(|it| FEW.contains(&it.len())));
        choices.push(union(own));
        choices.extend(within(0..usize::MAX));
        choices.push(union(0..self.statement.story_start));
        choices.retain(|characters| !characters.is_empty());
        choices
    }

    /// It bounds the length of a word, or the value of a number.
    pub fn most_digits(&self, fact: &Fact, most: i128, is_of_all: bool) -> Vec<Demand> {
        let mut fields = Vec::from_iter(self.entries.iter().filter(|it| it.place <= fact.place));
        if !is_of_all {
            fields = Vec::from_iter(fields.pop());
        }
        let demand = |entry: &Entry| {
            let mut limit = Expression::Number(most);
            if entry.class() == Class::Number {
                limit = Expression::Number(10).with(Operator::Power, limit).plus(-1);
            }
            Demand::of(vec![Rule::Order(Order {
                usage: Usage::Fallback,
                ..Order::new(Expression::Name(entry.name), limit)
            })])
        };
        or_impossible(fields.into_iter().map(demand).collect())
    }

    /// A number never has leading zeros, so this is only about the words that are digits.
    pub fn no_leading_zeros(&self, accepted: &[Rule]) -> Vec<Demand> {
        let mut rules = Vec::new();
        for rule in accepted {
            if let Rule::Alphabet(name, characters) = rule
                && characters.contains(&'0')
            {
                rules.push(Rule::NoLeadingZeros(*name));
            }
        }
        let is_unknown = |it: &Entry| it.class() == Class::Word && rules.is_empty();
        if self.entries.iter().any(is_unknown) {
            return vec![Demand::impossible()];
        }
        rules
            .into_iter()
            .map(|rule| Demand::of(vec![rule]))
            .collect()
    }
}

/// Numbers are generated in base 10, so a binary number must have been read as a word.
pub fn binary(accepted: &[Rule]) -> Vec<Demand> {
    let has_bits = |rule: &Rule| matches!(rule, Rule::Alphabet(_, digits) if *digits == ['0', '1']);
    if accepted.iter().any(has_bits) {
        Vec::new()
    } else {
        vec![Demand::impossible()]
    }
}
