//! One thing that a statement says about the values of the input.

use std::ops::Range;

use super::formula::Term;
use super::pattern::phrase;
use super::sentence::{Place, Section, Sentence};
use super::symbols::{Class, Symbol, Symbols};
use crate::format::condition::{Comparator, Condition};
use crate::format::expression::Expression;

/// Its expressions use the statement's `Symbols`.
#[derive(Clone, Debug)]
pub enum Claim {
    Compare(Term, Comparator, Term),
    Condition(Condition),
    /// The total of a term is limited. `is_per_test` unless all the tests count together.
    Total {
        term: Expression,
        comparator: Comparator,
        limit: Expression,
        is_per_test: bool,
    },
    /// The values of a list or a column differ, or else these fields differ from each other.
    Distinct(Vec<Expression>),
    /// The rows of the nearest block differ, or the values of the nearest list.
    DistinctRows(Noun),
    OneOf(Expression, Vec<i128>),
    Sorted(Expression),
    /// Sorted and distinct.
    Increasing(Expression),
    Permutation(Expression),
    Alphabet(Vec<char>),
    /// A word may be one of these.
    Texts(Vec<String>),
    /// This variable, if it is not in the input, is the length of the nearest word.
    LengthName(Expression),
    /// The first is a name for the total of the second, as in "let N be the sum of n".
    TotalName(Expression, Expression),
    /// The words are equally long.
    SameLength,
    /// The nearest field has at most so many digits, or else each field before it too.
    MostDigits {
        most: i128,
        is_of_all: bool,
    },
    NoLeadingZeros,
    /// Some number is written in base 2.
    Binary,
    /// Real numbers have at most so many decimals.
    Decimals(u32),
    Graph(Shape),
}

/// What a sentence calls the things that differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noun {
    /// A whole row, such as a point.
    Row,
    /// A name or an id, which is a row's first word or else its first field.
    Name,
    /// It may be any part of a row.
    Other,
}

/// What is said of a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Tree,
    Connected,
    NoLoops,
    NoRepeatedEdges,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub claim: Claim,
    pub place: Place,
    /// The words that say it.
    pub text: String,
    /// A hint may be about something else than the input. It is used only if the cases agree, and
    /// is never reported.
    pub is_hint: bool,
    /// Whether it is a formula in brackets, as limits are written: "n (1 ≤ n ≤ 100)".
    pub is_bracketed: bool,
}

/// Collects the facts of one sentence.
pub struct Reader<'a> {
    pub sentence: &'a mut Sentence,
    pub symbols: &'a mut Symbols,
    pub facts: &'a mut Vec<Fact>,
}

impl Reader<'_> {
    /// Adds what `pieces` say. In the story, only a guarantee is more than a hint.
    pub fn add(&mut self, pieces: Range<usize>, claim: Claim) {
        let is_hint = self.sentence.section == Section::Story && !self.sentence.is_guarantee();
        if is_hint && !self.may_be_of_input(&claim) {
            return;
        }
        self.push(pieces.clone(), claim, is_hint);
        self.sentence.understand(pieces);
    }

    /// Whether the story may claim this of the input. "If u is odd" does not, and neither does
    /// "an array is good if its values differ". Small cases often meet such claims by chance.
    fn may_be_of_input(&self, claim: &Claim) -> bool {
        let is_task = phrase!("if|called|because|such that|find|example|whether|must|should");
        match claim {
            Claim::Condition(_) => self.sentence.has(phrase!("given")),
            Claim::Total { limit, .. } => limit.names().is_empty(),
            Claim::Sorted(_) | Claim::Increasing(_) | Claim::Distinct(_) => {
                // A formula on a line of its own belongs to the task before it.
                let has_words = self.sentence.has(phrase!("[a-z]+"));
                has_words && !self.sentence.has(is_task)
            }
            Claim::Graph(Shape::Connected) => !self.sentence.has(is_task),
            _ => true,
        }
    }

    pub fn hint(&mut self, pieces: Range<usize>, claim: Claim) {
        self.push(pieces, claim, true);
    }

    fn push(&mut self, pieces: Range<usize>, claim: Claim, is_hint: bool) {
        let is_formula = pieces.len() == 1 && self.sentence.word(pieces.start) == "C";
        let text = if is_formula {
            self.sentence.text_of(pieces.clone())
        } else {
            &self.sentence.text
        };
        self.facts.push(Fact {
            claim,
            place: self.sentence.place(pieces.end - 1),
            text: text.to_owned(),
            is_bracketed: is_formula && self.sentence.word(pieces.start.wrapping_sub(1)) == "(",
            is_hint,
        });
    }

    pub fn nearest(&mut self, class: Class) -> Expression {
        self.symbols.expression(Symbol::Nearest(class))
    }

    /// The values of the terms among `pieces` that are not constants.
    pub fn variables(&self, pieces: Range<usize>) -> Vec<Expression> {
        let terms = self.sentence.terms(pieces).into_iter();
        terms
            .filter(|it| !it.is_constant())
            .map(|it| it.value)
            .collect()
    }
}
