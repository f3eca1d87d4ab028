//! Reads what is said of divisors: "even", "divisible by k", "prime".

use super::fact::{Claim, Reader};
use super::pattern::{phrase, regex};
use super::sentence::{Match, Section};
use super::symbols::Class;
use crate::format::condition::Comparator::{Equal, NotEqual};
use crate::format::condition::Condition;
use crate::format::expression::{Expression, Operator};

const TWO: Expression = Expression::Number(2);

impl Reader<'_> {
    pub fn read_divisors(&mut self) {
        self.either_even();
        self.remainders();
        self.congruences();
        self.even_length();
        self.primes();
    }

    /// "n or m is even".
    fn either_even(&mut self) {
        for found in self.sentence.find_all(phrase!("V or V (?:is )?even")) {
            let subjects = self.variables(found.group(0)).into_iter();
            let either = subjects.map(|it| has_remainder(it, TWO, 0));
            self.add(
                found.group(0),
                Claim::Condition(Condition::Any(either.collect())),
            );
        }
    }

    /// "Even", "odd" and "divisible by k".
    fn remainders(&mut self) {
        let remainder = phrase!(
            "(<VARIABLES>) (?:— )?(?:is|are|must be|—|-) (?:not |always |both |an? )?(?:even|(odd)|",
            "(?:divisible by|multiples? of) ([NVWE]))|(?:even|",
            "(odd)) (?:positive )?(?:integers?|numbers?|integer number) (<VARIABLES>)|",
            "([VE]) (?:divides|is a divisor of) ([VE])"
        );
        for found in self.sentence.find_all(remainder) {
            let pieces = found.group(0);
            let is_sum = self
                .sentence
                .has_in(0..pieces.start, regex!(" sum of (all )?$"));
            if self.is_conditional_remainder(&found, is_sum) {
                continue;
            }
            let divisor = [3, 6]
                .into_iter()
                .find_map(|group| self.sentence.term(found.group(group)));
            let divisor = divisor.map_or(TWO, |term| term.value);
            let rest = Expression::Number((found.has(2) || found.has(4)).into());
            let comparator = if self.sentence.has_in(pieces.clone(), phrase!("not")) {
                NotEqual
            } else {
                Equal
            };
            let subjects = [1, 5, 7].map(|group| self.sentence.terms(found.group(group)));
            for subject in subjects.concat().into_iter().filter(|it| !it.is_constant()) {
                let term = subject.value.with(Operator::Remainder, divisor.clone());
                let claim = if is_sum || subject.is_total {
                    Claim::Total {
                        term,
                        comparator,
                        limit: rest.clone(),
                        is_per_test: true,
                    }
                } else {
                    Claim::Condition(Condition::Compare(term, comparator, rest.clone()))
                };
                self.add(pieces.clone(), claim);
            }
        }
    }

    /// Whether `found` is no claim of its own, as in "if n is even" or "the length of s is even".
    fn is_conditional_remainder(&self, found: &Match, is_sum: bool) -> bool {
        let start = found.group(0).start;
        let opening = if is_sum {
            regex!(" (if|or|when) ")
        } else {
            regex!(" (if|or|when|of) [^(—]*$")
        };
        self.sentence.pieces[start].is_understood
            || (self.sentence.has_in(0..start, opening)
                && !self.sentence.has_in(0..start, phrase!("contains")))
    }

    /// `n ≡ 1 mod 4`.
    fn congruences(&mut self) {
        for found in self.sentence.find_all(phrase!("V ≡ N")) {
            if let [subject, class] = &self.sentence.terms(found.group(0))[..]
                && let Expression::Binary(Operator::Remainder, sides) = &class.value
                && !self.is_conditional_remainder(&found, false)
            {
                let condition = has_remainder(
                    subject.value.clone(),
                    sides[1].clone(),
                    class.value.value(&[]),
                );
                self.add(found.group(0), Claim::Condition(condition));
            }
        }
    }

    /// "Its length is even", and "a string of even length".
    fn even_length(&mut self) {
        if self.sentence.section == Section::Story || self.sentence.has(phrase!("if")) {
            return;
        }
        let length =
            phrase!("length(?: of(?: [a-zV]+){1,3})? is (?:even|(odd))|(?:even|(odd)) length");
        for found in self.sentence.find_all(length) {
            if !self.sentence.pieces[found.group(0).end - 1].is_understood {
                let is_odd = found.has(1) || found.has(2);
                let condition = has_remainder(self.nearest(Class::Word), TWO, is_odd.into());
                self.add(found.group(0), Claim::Condition(condition));
            }
        }
    }

    fn primes(&mut self) {
        let prime = phrase!(
            "(<VARIABLES>) <ARE> (?:an? |all |both )?primes?(?: numbers?)?|",
            "prime (?:numbers? |integers? )?(<VARIABLES>)"
        );
        for found in self.sentence.find_all(prime) {
            if !self
                .sentence
                .has_in(0..found.group(0).start, phrase!("if|or"))
            {
                for subject in self.variables(found.group(0)) {
                    self.add(found.group(0), Claim::Condition(Condition::Prime(subject)));
                }
            }
        }
    }
}

fn has_remainder(subject: Expression, divisor: Expression, rest: i128) -> Condition {
    Condition::Compare(
        subject.with(Operator::Remainder, divisor),
        Equal,
        Expression::Number(rest),
    )
}
