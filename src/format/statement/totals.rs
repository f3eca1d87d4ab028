//! Reads the limits on sums: "The sum of n over all test cases does not exceed 10^5".

use std::ops::Range;

use super::fact::{Claim, Reader};
use super::formula::Term;
use super::pattern::{phrase, regex};
use super::sentence::{Content, Section};
use super::symbols::{Class, Symbol};
use crate::format::condition::Comparator::{self, AtMost, Equal, Less};
use crate::format::expression::Expression;

impl Reader<'_> {
    pub fn read_totals(&mut self) {
        self.worded_totals();
        self.names_of_totals();
        for found in self
            .sentence
            .find_all(phrase!("(E)(?: [a-z']+){0,8}? <AT_MOST> (N)"))
        {
            if let [term, limit] = &self.sentence.terms(found.group(0))[..]
                && term.is_total
            {
                self.total(found.group(0), term.value.clone(), AtMost, limit);
            }
        }
        // "The sum of n ≤ 10^5" is read as a chain, which is true of each `n` too.
        for found in self.sentence.find_all(phrase!("sum of (?:all )?(C)")) {
            if let Content::Chain(chain) = &self.sentence.pieces[found.group(1).start].content
                && let ([term, limit], &[comparator]) =
                    (&chain.groups.concat()[..], &chain.comparators[..])
            {
                self.total(found.group(0), term.value.clone(), comparator, limit);
            }
        }
    }

    fn worded_totals(&mut self) {
        let total = phrase!(
            "(?:sums?|total|summary|overall|combined)((?: [^ .;]+){1,30}?) (?:(<AT_MOST>)|",
            "((?:less|smaller) than|<)|is equal to|equals(?: to)?|is exactly|(exceeds)) ",
            "(N and N (?:, )?respectively|[NEV])"
        );
        for found in self.sentence.find_all(total) {
            let limits = self.sentence.terms(found.group(5));
            let exceeds = found.has(4);
            if exceeds && !self.sentence.has(phrase!("neither")) {
                continue;
            }
            let comparator = if found.has(2) || exceeds {
                AtMost
            } else if found.has(3) {
                Less
            } else {
                Equal
            };
            for (at, term) in self.summed(found.group(1)).into_iter().enumerate() {
                let limit = if at == 0 {
                    &limits[0]
                } else {
                    &limits[limits.len() - 1]
                };
                self.total(found.group(0), term, comparator, limit);
            }
        }
    }

    /// "Let N be the sum of n".
    fn names_of_totals(&mut self) {
        for found in self.sentence.find_all(phrase!(
            "(V) (?:be |is |denotes? )?the ((?:sum|total)(?: [a-z]+){0,3}(?: [VE])?)"
        )) {
            if self.sentence.section != Section::Story
                && let [name] = &self.variables(found.group(1))[..]
                && let [term] = &self.summed(found.group(2))[..]
            {
                self.hint(found.group(0), Claim::TotalName(name.clone(), term.clone()));
            }
        }
    }

    /// What is added up, according to these pieces. The `t` of "over all t tests" is not.
    fn summed(&mut self, pieces: Range<usize>) -> Vec<Expression> {
        let counts = regex!(
            "^ [VE] ([a-z]{4,} )?(tests?|testcases|queries|strings|words|lines|arrays|sequences) "
        );
        let is_summed = |&at: &usize| {
            ["over", "across", "among"].contains(&self.sentence.word(at + 1))
                || !self.sentence.has_from(at, counts)
        };
        let terms = Vec::from_iter(
            pieces
                .clone()
                .filter(is_summed)
                .flat_map(|at| self.variables(at..at + 1)),
        );
        if !terms.is_empty() {
            return terms;
        }
        if self.sentence.has_in(
            pieces.clone(),
            phrase!("lengths?|sizes?|characters|letters|number of"),
        ) {
            return vec![self.symbols.expression(Symbol::Lengths)];
        }
        // The area of a grid is the length of its rows.
        if self.sentence.has_in(pieces.clone(), phrase!("area of")) {
            return vec![self.symbols.expression(Symbol::Every(Class::Word))];
        }
        if self.sentence.has_in(
            pieces,
            phrase!("of (all )?(the |these )?(elements|numbers|integers)"),
        ) {
            return vec![self.nearest(Class::Number)];
        }
        Vec::new()
    }

    pub fn total(
        &mut self,
        pieces: Range<usize>,
        term: Expression,
        comparator: Comparator,
        limit: &Term,
    ) {
        let all_tests = phrase!(
            "(over|across|all|among|overall|of) (all )?(the )?(V )?(given )?(tests?|",
            "testcases?|cases|sets|input|queries)|file"
        );
        let claim = Claim::Total {
            term,
            comparator,
            limit: limit.value.clone(),
            is_per_test: !self.sentence.has(all_tests),
        };
        self.add(pieces, claim);
    }
}
